package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.testing.FaultyProxy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One shard has lost a database in which a materialized view fills a Distributed table. */
class DistributedTargetTest extends ClusterCase {
    private final List<Long> acknowledged = new ArrayList<>(List.of(0L));
    private long tried;

    /** By its name, and because it has a view of its own, the table behind the Distributed one would come back last. */
    @ParameterizedTest
    @ValueSource(strings = {"undrop --database $db --views-from $repo", "restore $repo b --database $db"})
    void noInsertFailsHalfwayWhileTheDatabaseComesBack(String command) throws IOException {
        onBoth(
                "CREATE TABLE $db.events (n UInt64) ENGINE = MergeTree ORDER BY n",
                "CREATE TABLE $db.seen AS $db.events",
                "CREATE TABLE $db.passing (n UInt64) ENGINE = Null",
                "CREATE TABLE $db.totals AS $db.events",
                "CREATE TABLE $db.all_seen AS $db.seen ENGINE = Distributed(two, $db, seen, 0)",
                "CREATE MATERIALIZED VIEW $db.feed TO $db.all_seen AS SELECT n FROM $db.events",
                "CREATE MATERIALIZED VIEW $db.onward TO $db.passing AS SELECT n FROM $db.seen",
                "CREATE MATERIALIZED VIEW $db.total TO $db.totals AS SELECT n FROM $db.passing");
        run(first, "INSERT INTO $db.events VALUES (0)");
        at(first, "backup create $repo --name b --database $db --rows").exits(0);
        run(
                first,
                "DROP DATABASE $db SETTINGS database_atomic_wait_for_drop_and_detach_synchronously = "
                        + (command.startsWith("undrop") ? 0 : 1));

        try (var proxy = new FaultyProxy(first.settings())) {
            proxy.after("", this::tryInsert);
            at(proxy.settings(), command).exits(0);
        }

        assertThat(acknowledged).hasSizeGreaterThan(1);
        assertThat(List.of("events", "seen", "totals"))
                .allSatisfy(table -> assertThat(rows(first, table)).isEqualTo(acknowledged));
    }

    private synchronized void tryInsert() {
        try {
            run(first, "INSERT INTO $db.events VALUES (" + ++tried + ")");
            acknowledged.add(tried);
        } catch (ServerFailure failure) {
            assertThat(failure.kind()).isIn(ServerFailure.Kind.UNKNOWN_DATABASE, ServerFailure.Kind.UNKNOWN_TABLE);
        }
    }
}
