package dev.steward.faults;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.app.Wiring;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupKey;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.Selection;
import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.journal.Plan;
import dev.steward.restore.Restorer;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Workbench;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Any schema, with its rows, comes back the same in an empty engine. {@code -Dsteward.schemas} says how many are tried. */
class RoundTripTest {
    @TempDir
    Path folder;

    @Test
    @Timeout(value = 6, unit = TimeUnit.HOURS)
    void whatIsBackedUpIsRestored() {
        long first = Long.getLong("steward.seed", 1);
        try (Engine empty = TestServers.startOwn(folder.resolve("engine"));
                Server target = TestServers.connect(empty.settings());
                Server source = TestServers.connect(TestServers.embedded())) {
            org.junit.jupiter.api.Assertions.assertAll(LongStream.range(
                            first, first + Integer.getInteger("steward.schemas", 5))
                    .mapToObj(seed -> () -> {
                        var schema = new RandomSchema(seed);
                        try {
                            schema.statements.stream()
                                    .map(Sql::foreign)
                                    .forEach(source.session(Job.unwatched())::execute);
                            copy(schema, seed, source, target);
                            assertThat(contents(schema, target))
                                    .as("seed %d", seed)
                                    .isEqualTo(contents(schema, source));
                        } catch (Failure failure) {
                            throw new AssertionError(
                                    "Seed " + seed + ": " + failure.getMessage() + " " + failure.detail(), failure);
                        } finally {
                            Stream.of(source, target)
                                    .forEach(server -> schema.databases.forEach(database -> server.session(
                                                    Job.unwatched())
                                            .preferring(Map.of("check_table_dependencies", "0"))
                                            .execute(Sql.of("DROP DATABASE IF EXISTS ? SYNC", Sql.name(database)))));
                        }
                    }));
        }
    }

    private void copy(RandomSchema schema, long seed, Server source, Server target) {
        Workbench workbench =
                Wiring.workbench(TestServers.environment(folder.resolve("home" + seed)), Clock.systemUTC());
        Repository repository = Repository.at(
                folder.resolve("backups" + seed), seed % 2 == 0 ? null : new BackupKey(BackupKey.newSecret(), 1000));
        workbench
                .backups()
                .make(
                        source,
                        new BackupRequest(
                                repository,
                                "b",
                                new Selection(schema.databases, List.of(), false),
                                Selection.EVERYTHING,
                                Set.of()),
                        Job.unwatched())
                .requireComplete();
        Backup backup = repository.open("b");
        backup.verify(Job.unwatched()).requireSound();
        Plan plan = Restorer.plan(
                new RestoreRequest(backup, Set.copyOf(backup.objects())),
                workbench.journal(),
                workbench.scratch(),
                target,
                Job.unwatched());
        workbench.plans().apply(plan, target, Job.unwatched());
    }

    /** By other means than Steward's own checks: the server's statement, and the bytes of each row. */
    private static Map<TableName, List<String>> contents(RandomSchema schema, Server server) {
        return schema.objects.stream()
                .collect(toMap(
                        name -> name,
                        name -> Stream.concat(
                                        Scratch.columnOn(
                                                server,
                                                "SELECT create_table_query AS v FROM system.tables WHERE database = ? AND name = ?",
                                                name.database(),
                                                name.table())
                                                .stream(),
                                        server
                                                .session(Job.unwatched())
                                                .preferring(Map.of("asterisk_include_materialized_columns", "1"))
                                                .list(
                                                        Sql.of(
                                                                "SELECT hex(MD5(formatRow('RowBinary', *))) AS steward_row FROM ? ORDER BY steward_row",
                                                                name),
                                                        row -> row.string("steward_row"))
                                                .stream())
                                .toList()));
    }
}
