package dev.steward.rows;

import static org.apache.commons.lang3.StringUtils.abbreviate;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.sql.Addresses;
import dev.steward.sql.Quote;
import dev.steward.sql.Secrets;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.TokenSequence;
import dev.steward.sql.Tokenizer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * One command of a mutation that a live table has not finished.
 *
 * @param blocks by partition, the block number below which the mutation applies. A table that is not replicated has one
 *     number, under an empty name.
 */
public record Mutation(String id, String command, Map<String, Long> blocks) {
    private static final int LONGEST_SHOWN = 120;
    private static final Duration LONGEST_POLL = Duration.ofSeconds(1);

    /** The version of a row's part: the number of its latest mutation, or else of its first block. */
    private static final Sql VERSION =
            Sql.of("toInt64(splitByChar('_', _part)[if(length(splitByChar('_', _part)) > 4, 5, 2)])");

    /** Returns the oldest mutation first. The result is empty if the user may not read {@code system.mutations}. */
    public static Optional<List<Mutation>> unfinishedOn(TableName table, Session session) {
        Sql query = Sql.of("""
                SELECT mutation_id, command, arrayStringConcat(block_numbers.partition_id, ' ') AS partitions,
                    arrayStringConcat(arrayMap(n -> toString(n), block_numbers.number), ' ') AS numbers
                FROM system.mutations WHERE database = ? AND table = ? AND NOT is_done""", table.database(), table.table());
        return ServerFailure.unlessDenied(() -> session.list(query, Mutation::from));
    }

    /** False if the user may not read {@code system.mutations}. */
    public static boolean isUnderWayOn(TableName table, Session session) {
        return !unfinishedOn(table, session).orElse(List.of()).isEmpty();
    }

    /** Each unfinished mutation in words, with its ID. Empty if the user may not read {@code system.mutations}. */
    public static List<String> underWayOn(TableName table, Session session) {
        return unfinishedOn(table, session).orElse(List.of()).stream()
                .map(mutation -> mutation.id + " ("
                        + abbreviate(Secrets.masked(Addresses.withoutCredentials(mutation.command)), LONGEST_SHOWN)
                        + ")")
                .toList();
    }

    /** The IDs of the table's mutations that {@link #hidesValues hide values} while they are pending. */
    public static Set<String> hidingValuesOn(TableName table, boolean onlyFinished, Session session) {
        Sql query = Sql.of(
                "SELECT mutation_id FROM system.mutations WHERE database = ? AND table = ? AND command LIKE '%CLEAR COLUMN% IN PARTITION %' AND is_done >= ?",
                table.database(), table.table(), onlyFinished ? 1 : 0);
        return Set.copyOf(
                ServerFailure.unlessDenied(() -> session.strings(query)).orElse(List.of()));
    }

    /**
     * Returns the mutations that would still change rows in the partition. After the first such mutation, conditions
     * are ignored, because an earlier mutation may change which rows match.
     */
    public static List<PendingMutation> pendingIn(
            List<Mutation> all, LiveObject table, Partition partition, Session session) {
        var pending = new ArrayList<PendingMutation>();
        for (Mutation mutation : all) {
            RowChange.of(mutation.command, table.definition()).ifPresent(change -> {
                long rows =
                        mutation.count(pending.isEmpty() ? change.condition() : "1", table.name(), partition, session);
                if (rows != 0) {
                    pending.add(new PendingMutation(mutation.id, mutation.command, rows));
                }
            });
        }
        return pending;
    }

    /** An expression that gives, for each row, the IDs of the mutations that have not reached it yet. */
    public static Sql pendingIdsExpression(List<Mutation> all) {
        List<Sql> ids = all.stream()
                .map(one -> Sql.of("if(?, ?, '')", one.isNotYetApplied(), one.id))
                .distinct()
                .toList();
        return Sql.of("arrayFilter(steward_id -> steward_id != '', [?])", Sql.join(", ", ids));
    }

    /**
     * Starts a mutation and polls until it ends. A load balancer would cut off a request that waits without sending
     * anything.
     */
    public static void run(Sql statement, TableName table, Session session) {
        boolean visible = unfinishedOn(table, session).isPresent();
        session.patiently()
                .preferring(Map.of("mutations_sync", visible ? "0" : "2"))
                .execute(statement);
        if (!visible) {
            return;
        }
        Sql query = Sql.of(
                "SELECT latest_fail_reason FROM system.mutations WHERE database = ? AND table = ? AND NOT is_done",
                table.database(),
                table.table());
        Duration wait = Duration.ofMillis(25);
        for (List<String> open = session.strings(query); !open.isEmpty(); open = session.strings(query)) {
            for (String reason : open) {
                if (!reason.isEmpty()) {
                    throw new Failure(
                            "A mutation of " + table + " fails.",
                            "The server's message says why.",
                            statement.scrub(reason));
                }
            }
            session.job().sleep(wait);
            wait = Collections.min(List.of(wait.multipliedBy(2), LONGEST_POLL));
        }
    }

    /**
     * Until such a mutation is done, the server shows the column as empty in every partition, even in those that keep
     * their values.
     */
    public boolean hidesValues() {
        return command.startsWith("CLEAR COLUMN") && command.contains(" IN PARTITION ");
    }

    /** Whether a copy of the table's files would lack this mutation's effect. */
    public boolean changesFilesOf(Definition table) {
        return RowChange.of(command, table).isPresent()
                || command.startsWith("RENAME")
                || command.startsWith("DROP COLUMN");
    }

    private Sql isNotYetApplied() {
        Long everywhere = blocks.get("");
        return everywhere != null
                ? Sql.of("? < ?", VERSION, everywhere)
                : Sql.of(
                        "? < transform(_partition_id, [?], [?], toInt64(0))",
                        VERSION,
                        Sql.join(", ", blocks.keySet()),
                        Sql.join(", ", blocks.values()));
    }

    /**
     * A mutation is often pending because its condition fails or is slow, so the count may be unknown. A subquery is
     * never run, because it may contact another system.
     */
    private long count(String condition, TableName table, Partition partition, Session session) {
        if (Tokenizer.significant(condition).stream().anyMatch(token -> token.is("SELECT"))) {
            return count("1", table, partition, session) == 0 ? 0 : SavedPartition.UNCOUNTED;
        }
        Sql query = Sql.of(
                "SELECT toInt64(countIf(? AND (?))) AS steward_rows FROM ??",
                isNotYetApplied(),
                Sql.foreign(condition),
                table,
                partition.filter());
        Session brief = session.preferring(Map.of("max_execution_time", "10"));
        return ServerFailure.unless(failure -> !failure.isOfConnection(), () -> brief.number(query))
                .orElse(SavedPartition.UNCOUNTED);
    }

    private static Mutation from(Row row) {
        String[] partitions = row.string("partitions").split(" ", -1);
        String[] numbers = row.string("numbers").split(" ", -1);
        var blocks = new TreeMap<String, Long>();
        IntStream.range(0, numbers.length)
                .forEach(at -> blocks.put(partitions[at], numbers[at].isEmpty() ? 0 : Long.parseLong(numbers[at])));
        var tokens = new TokenSequence(Quote.decode(row.bytes("command")));
        int brackets = tokens.get(0).is("(") ? 1 : 0;
        return new Mutation(row.string("mutation_id"), tokens.text(brackets, tokens.size() - brackets), blocks);
    }
}
