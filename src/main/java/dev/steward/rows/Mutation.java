package dev.steward.rows;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.sql.Quote;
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
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * One command of a mutation that a live table has not finished.
 *
 * @param blocks by partition, the block before which it applies. A table that is not replicated has one, under an empty name.
 */
public record Mutation(String id, String command, Map<String, Long> blocks) {
    private static final Duration LONGEST_POLL = Duration.ofSeconds(1);

    /** The version of a row's part: that of its latest mutation, or else its first block. */
    private static final Sql VERSION =
            Sql.of("toInt64(splitByChar('_', _part)[if(length(splitByChar('_', _part)) > 4, 5, 2)])");

    /** Oldest first. Empty where the user may not see them. */
    public static Optional<List<Mutation>> unfinishedOn(TableName table, Session session) {
        Sql query = Sql.of("""
                SELECT mutation_id, command, arrayStringConcat(block_numbers.partition_id, ' ') AS partitions,
                    arrayStringConcat(arrayMap(n -> toString(n), block_numbers.number), ' ') AS numbers
                FROM system.mutations WHERE database = ? AND table = ? AND NOT is_done""", table.database(), table.table());
        return ServerFailure.unlessDenied(() -> session.list(query, Mutation::from));
    }

    /** Those of these that would still change rows in the partition. One counts that may work on what an earlier one has changed. */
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

    /** For each row, the IDs of those that have yet to reach it. */
    public static Sql marking(List<Mutation> all) {
        return Sql.of(
                "arrayFilter(steward_id -> steward_id != '', [?])",
                Sql.join(
                        ", ",
                        all.stream()
                                .map(one -> Sql.of("if(?, ?, '')", one.awaited(), one.id))
                                .distinct()
                                .toList()));
    }

    /** Sends a statement that makes a mutation, and waits for its end by asking. A balancer would cut a request that waits in silence. */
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
        for (Duration wait = Duration.ofMillis(25);
                ;
                wait = Collections.min(List.of(wait.multipliedBy(2), LONGEST_POLL))) {
            List<String> open = session.list(query, Row::firstString);
            open.stream()
                    .filter(reason -> !reason.isEmpty())
                    .findFirst()
                    .ifPresent(reason -> new Failure(
                                    "A mutation of " + table + " fails.",
                                    "The server's message says why.",
                                    statement.scrub(reason))
                            .raise());
            if (open.isEmpty()) {
                return;
            }
            session.job().sleep(wait);
        }
    }

    /** Until it is done, the server shows that column as empty in every partition, also in those that will keep their values. */
    public boolean hidesValues() {
        return command.startsWith("CLEAR COLUMN") && command.contains(" IN PARTITION ");
    }

    /** Whether a copy of the table's files would lack what it does. */
    public boolean changesFilesOf(Definition table) {
        return RowChange.of(command, table).isPresent()
                || command.startsWith("RENAME")
                || command.startsWith("DROP COLUMN");
    }

    private Sql awaited() {
        Long everywhere = blocks.get("");
        return everywhere != null
                ? Sql.of("? < ?", VERSION, everywhere)
                : Sql.of(
                        "? < transform(_partition_id, [?], [?], toInt64(0))",
                        VERSION,
                        Sql.join(", ", blocks.keySet()),
                        Sql.join(", ", blocks.values()));
    }

    /** A mutation often waits because its condition fails or is slow. A subquery may reach another system, so it is not run. */
    private long count(String condition, TableName table, Partition partition, Session session) {
        if (Tokenizer.significant(condition).stream().anyMatch(token -> token.is("SELECT"))) {
            return count("1", table, partition, session) == 0 ? 0 : SavedPartition.UNCOUNTED;
        }
        Sql query = Sql.of(
                "SELECT toInt64(countIf(? AND (?))) AS steward_rows FROM ??",
                awaited(),
                Sql.foreign(condition),
                table,
                partition.filter());
        try {
            return session.preferring(Map.of("max_execution_time", "10"))
                    .list(query, row -> row.number("steward_rows"))
                    .get(0);
        } catch (ServerFailure failure) {
            if (failure.isOfConnection()) {
                throw failure;
            }
            return SavedPartition.UNCOUNTED;
        }
    }

    private static Mutation from(Row row) {
        String[] partitions = row.string("partitions").split(" ", -1);
        String[] numbers = row.string("numbers").split(" ", -1);
        var blocks = new TreeMap<String, Long>();
        IntStream.range(0, numbers.length)
                .forEach(at -> blocks.put(partitions[at], numbers[at].isEmpty() ? 0 : Long.parseLong(numbers[at])));
        var phrase = new TokenSequence(Quote.decode(row.bytes("command")));
        int brackets = phrase.get(0).is("(") ? 1 : 0;
        return new Mutation(
                row.string("mutation_id"),
                phrase.text(new TokenSequence.Span(brackets, phrase.size() - brackets)),
                blocks);
    }
}
