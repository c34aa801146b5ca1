package dev.steward.ingest.health;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.ingest.health.KeyRangeQuery.RangeCounts;
import dev.steward.ingest.table.CdcErrors;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.CdcTool;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.journal.Note;
import dev.steward.rows.Rows;
import dev.steward.sql.Sql;
import dev.steward.text.Amounts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Counts a table's duplicates and tombstones. It changes nothing on the server. */
public final class Scanner {

    private static final int MOST_QUERIES = 8;
    private static final long LEAST_MEMORY_EACH = 250_000_000;

    /** After the server runs out of memory, the scan tries again with this many times fewer keys. */
    private static final int SAMPLING_FACTOR = 16;

    private static final int MOST_RETRIES = 3;

    private final Session session;
    private final ScanLimits limits;
    private final ServerTimes times;

    /** Do not pass a pinned session, because it runs only one query at a time. */
    public Scanner(Session session, ScanLimits limits) {
        this(session, limits, new ServerTimes());
    }

    Scanner(Session session, ScanLimits limits, ServerTimes times) {
        this.times = times;
        this.session = session.patiently();
        this.limits = limits;
    }

    /** Reports its progress in rows. */
    public Health scan(CdcTable table) {
        Health health = scan(table, Sql.of("1"), table.size().rows());
        // Inserts and merges go on during the scan, so rows count as hidden only if the scan saw fewer than the table
        // had both before and after.
        long seen = health.total().rows();
        long before = table.size().rows();
        long hidden = seen >= before
                ? 0
                : Math.min(before, Rows.storedIn(table.name(), session).orElse(0L)) - seen;
        var remarks = new ArrayList<>(health.remarks());
        if (hidden > 0) {
            remarks.add(Note.warning("The counts leave out " + Amounts.count(hidden, "row")
                    + " that this user cannot see. The cause is a row policy, or a lightweight delete or update."));
        }
        ServerTimes.SinkPosition sink = table.tool() == CdcTool.ALTINITY ? times.sink(session) : null;
        return new Health(
                table,
                health.partitions(),
                health.sampling(),
                sink == null ? health.newest() : sink.position(),
                health.lag(),
                sink == null ? health.checkedAt() : sink.checkedAt(),
                remarks);
    }

    /**
     * Scans only the rows that meet the filter.
     *
     * @param rows about how many rows meet it
     */
    public Health scan(CdcTable table, Sql filter, long rows) {
        SortingKey key = keyOf(table);
        long sampling = rows <= limits.exactRows() ? 1 : limits.sampling(table);
        for (int retries = 0; ; retries++, sampling *= SAMPLING_FACTOR) {
            try {
                return count(new KeyRangeQuery(key, sampling), filter, rows);
            } catch (ServerFailure failure) {
                if (!failure.detail().contains("MEMORY_LIMIT_EXCEEDED")) {
                    throw CdcErrors.explained(failure);
                }
                if (retries == MOST_RETRIES) {
                    throw new Failure(
                            "The server ran out of memory, even for an estimate.",
                            "Try again when the server is less busy, or give the check more than "
                                    + Amounts.bytes(limits.memory()) + ".",
                            failure.detail());
                }
            }
        }
    }

    SortingKey keyOf(CdcTable table) {
        if (table.columns().isEmpty()) {
            throw new Failure(
                    "User " + session.server().info().user() + " may not read " + table.name() + ".",
                    "Ask an administrator to run: GRANT SELECT ON " + table.name());
        }
        if (table.isUpsert() && !session.cannotHave(Map.of("final", "0")).isEmpty()) {
            throw new Failure(
                    "The profile of this user enforces final = 1, which hides the duplicates of " + table.name() + ".",
                    "Connect as a user who may change that setting (readonly = 2).");
        }
        return SortingKey.of(table, session);
    }

    List<Sql> rangesOf(KeyRangeQuery query, Sql filter, long rows) {
        return KeyRanges.of(query.key(), filter, rows, limits.rangeRows() * query.sampling(), capped(1));
    }

    /** Returns a session with the memory share of one of this many parallel queries. */
    Session capped(int queries) {
        long memory = limits.memory() / queries;
        var settings = new HashMap<>(Map.of("group_by_overflow_mode", "throw", "set_overflow_mode", "throw"));
        settings.put("max_memory_usage", String.valueOf(memory));
        settings.put("max_bytes_before_external_group_by", String.valueOf(memory / 3));
        // Matching thousands of scattered keys against the index takes longer than reading the range.
        settings.put("use_index_for_in_with_subqueries", "0");
        if (queries > 1) {
            // Threads of one query would each build a hash table, and then merge them.
            settings.put("max_threads", "1");
        }
        return session.preferring(settings);
    }

    private Health count(KeyRangeQuery query, Sql filter, long rows) {
        CdcTable table = query.key().table();
        Job job = session.job();
        job.begin("Checking " + table.name());
        List<Sql> ranges = rangesOf(query, filter, rows);
        boolean uncapped = !session.cannotHave(Map.of("max_memory_usage", String.valueOf(limits.memory())))
                .isEmpty();
        int queries = uncapped || ranges.size() == 1 ? 1 : Math.min(ranges.size(), queriesAtOnce());
        Session counting = capped(queries);
        job.begin("Checking " + table.name(), ranges.size() == 1 ? 0 : rows, Progress.Unit.ROWS);
        var byId = new TreeMap<String, RangeCounts>(
                Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
        double bytesPerRow =
                (double) table.size().scanned() / Math.max(1, table.size().rows());
        List<List<RangeCounts>> byRange = Parallel.map(ranges, queries, job, range -> {
            List<RangeCounts> partitions = counting.list(query.of(range), RangeCounts::from);
            long counted =
                    partitions.stream().mapToLong(one -> one.counts().rows()).sum();
            job.advance(counted, (long) (counted * bytesPerRow));
            return partitions;
        });
        byRange.stream().flatMap(List::stream).forEach(one -> byId.merge(one.id(), one, RangeCounts::plus));
        Optional<RangeCounts> newest =
                byId.values().stream().reduce(RangeCounts::plus).filter(one -> one.arrived() > 0);
        Optional<Long> lag = newest.filter(one -> one.changed() > 0).map(one -> one.arrived() - one.changed());
        Note withoutCap =
                Note.info("This user may not set a memory cap, so the check ran with the cap from the user's profile.");
        return new Health(
                table,
                byId.values().stream()
                        .map(one -> new Health.PartitionCounts(
                                one.id(), one.label(), one.counts().scaled(query.sampling())))
                        .toList(),
                query.sampling(),
                newest.map(one -> Instant.ofEpochMilli(one.arrived())).orElse(null),
                lag.map(Duration::ofMillis).orElse(null),
                times.now(session),
                uncapped ? List.of(withoutCap) : List.of());
    }

    /** Runs as many queries as the server would give threads to one query, within the memory limit. */
    private int queriesAtOnce() {
        long threads = session.first(
                        Sql.of(
                                "SELECT toInt64OrZero(extract(value, '[0-9]+')) AS threads FROM system.settings WHERE name = 'max_threads'"),
                        row -> row.number("threads"))
                .orElse(1L);
        return (int) Math.max(1, Math.min(Math.min(threads, MOST_QUERIES), limits.memory() / LEAST_MEMORY_EACH));
    }
}
