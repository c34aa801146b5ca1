package dev.steward.ingest.health;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.ingest.health.KeyRangeQuery.Piece;
import dev.steward.ingest.table.CdcErrors;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.CdcTables;
import dev.steward.ingest.table.CdcTool;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.journal.Note;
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
import org.jspecify.annotations.Nullable;

/** Counts a table's rows by what they are. It only reads, and only that table. */
public final class Scanner {

    private static final int MOST_QUERIES = 8;
    private static final long LEAST_MEMORY_EACH = 250_000_000;

    /** After running out of memory, so many times fewer keys are counted. */
    private static final int THINNING = 16;

    private static final int MOST_THINNINGS = 3;

    private final Session session;
    private final ScanLimits limits;

    /** The session must not be a pinned one, which runs one query at a time. */
    public Scanner(Session session, ScanLimits limits) {
        this.session = session.patiently();
        this.limits = limits;
    }

    /** Reports its progress in rows. */
    public Health scan(CdcTable table) {
        Health health = scan(table, Sql.of("1"), table.size().rows());
        // Rows come and merge meanwhile, so only a count below both is a sign.
        long hidden = Math.min(
                        table.size().rows(),
                        CdcTables.find(table.name(), session)
                                .map(now -> now.size().rows())
                                .orElse(0L))
                - health.total().rows();
        var remarks = new ArrayList<>(health.remarks());
        if (hidden > 0) {
            remarks.add(Note.warning("Rows that this user does not see, and that are not counted: "
                    + Amounts.number(hidden) + ". The cause is a row policy, or a lightweight delete or update."));
        }
        return new Health(
                table,
                health.partitions(),
                health.sampling(),
                table.writer() == CdcTool.ALTINITY ? sinkPosition() : health.newest(),
                health.lag(),
                health.checkedAt(),
                remarks);
    }

    /** Only the rows that meet a condition, of which there are about so many. */
    public Health scan(CdcTable table, Sql filter, long rows) {
        SortingKey key = keyOf(table);
        long sampling = rows <= limits.exactRows() ? 1 : limits.sampling(table);
        for (int thinned = 0; ; thinned++, sampling *= THINNING) {
            try {
                return count(new KeyRangeQuery(key, sampling), filter, rows);
            } catch (ServerFailure failure) {
                if (!failure.detail().contains("MEMORY_LIMIT_EXCEEDED")) {
                    throw CdcErrors.explained(failure);
                }
                if (thinned == MOST_THINNINGS) {
                    throw new Failure(
                            "The server ran out of memory, even for an estimate.",
                            "Try again when it has less to do, or give the check more than "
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
                    "That takes: GRANT SELECT ON " + table.name());
        }
        if (table.isUpsert() && !session.cannotHave(Map.of("final", "0")).isEmpty()) {
            throw new Failure(
                    "The profile of this user fixes final = 1, which hides the duplicates of " + table.name() + ".",
                    "Connect as a user who may change that setting (readonly = 2).");
        }
        return SortingKey.of(table, session);
    }

    List<Sql> slicesOf(KeyRangeQuery query, Sql filter, long rows) {
        return KeyRanges.of(query.key(), filter, rows, limits.sliceRows() * query.sampling(), capped(1));
    }

    /** For one of so many queries that run side by side. */
    Session capped(int queries) {
        long memory = limits.memory() / queries;
        var settings = new HashMap<>(Map.of(
                "max_memory_usage",
                String.valueOf(memory),
                "max_bytes_before_external_group_by",
                String.valueOf(memory / 3),
                "group_by_overflow_mode",
                "throw",
                "set_overflow_mode",
                "throw",
                // Matching thousands of scattered keys against the index takes longer than reading the range.
                "use_index_for_in_with_subqueries",
                "0"));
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
        List<Sql> slices = slicesOf(query, filter, rows);
        boolean uncapped = !session.cannotHave(Map.of("max_memory_usage", String.valueOf(limits.memory())))
                .isEmpty();
        int queries = uncapped || slices.size() == 1 ? 1 : Math.min(slices.size(), queriesAtOnce());
        Session counting = capped(queries);
        job.begin("Checking " + table.name(), slices.size() == 1 ? 0 : rows, Progress.Unit.ROWS);
        var byId = new TreeMap<String, Piece>(
                Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
        Parallel.map(slices, queries, job, slice -> {
                    List<Piece> pieces = counting.list(query.of(slice), row -> Piece.from(row, slice));
                    long counted = pieces.stream()
                            .mapToLong(piece -> piece.tally().rows())
                            .sum();
                    job.advance(counted, (long) ((double) counted
                            / Math.max(1, table.size().rows())
                            * table.size().scanned()));
                    return pieces;
                })
                .forEach(pieces -> pieces.forEach(piece -> byId.merge(piece.id(), piece, Piece::plus)));
        Optional<Piece> newest = byId.values().stream().reduce(Piece::plus).filter(piece -> piece.arrived() > 0);
        return new Health(
                table,
                byId.values().stream()
                        .map(piece -> new Health.Share(
                                piece.id(), piece.label(), piece.tally().scaled(query.sampling())))
                        .toList(),
                query.sampling(),
                newest.map(piece -> Instant.ofEpochMilli(piece.arrived())).orElse(null),
                newest.flatMap(query::lagOf)
                        .flatMap(lag -> counting.first(lag, row -> Duration.ofMillis(row.number("_steward_lag"))))
                        .orElse(null),
                session.now(),
                uncapped
                        ? List.of(Note.info("This user may not set a memory cap, so the one in its profile applied."))
                        : List.of());
    }

    /** As many threads as the server would give one query. */
    private int queriesAtOnce() {
        long threads = session.first(
                        Sql.of(
                                "SELECT toInt64OrZero(extract(value, '[0-9]+')) AS threads FROM system.settings WHERE name = 'max_threads'"),
                        row -> row.number("threads"))
                .orElse(1L);
        return (int) Math.max(1, Math.min(Math.min(threads, MOST_QUERIES), limits.memory() / LEAST_MEMORY_EACH));
    }

    /** The sink keeps one position for all its tables, and no time in them. */
    private @Nullable Instant sinkPosition() {
        try {
            return session.first(
                            Sql.of(
                                    "SELECT max(JSONExtractInt(offset_val, 'ts_sec')) AS seconds FROM altinity_sink_connector.replica_source_info"),
                            row -> row.number("seconds"))
                    .filter(seconds -> seconds > 0)
                    .map(Instant::ofEpochSecond)
                    .orElse(null);
        } catch (ServerFailure failure) {
            if (ServerFailure.is(
                    failure,
                    ServerFailure.Kind.UNKNOWN_DATABASE,
                    ServerFailure.Kind.UNKNOWN_TABLE,
                    ServerFailure.Kind.UNKNOWN_COLUMN,
                    ServerFailure.Kind.MISSING_GRANT)) {
                return null;
            }
            throw failure;
        }
    }
}
