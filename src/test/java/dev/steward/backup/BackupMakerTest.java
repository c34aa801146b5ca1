package dev.steward.backup;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.Repository;
import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.LocalFiles;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Samples;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class BackupMakerTest {
    private static final String READING_STATEMENTS = "create_table_query";

    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    @RegisterExtension
    final Scratch embedded = Scratch.onEmbeddedEngine();

    @TempDir
    Path folder;

    @Test
    void writesChBackupsLayout() throws IOException {
        String database = scratch.database();
        String empty = scratch.database();
        scratch.runIn(
                database,
                "CREATE TABLE $db.t (a UInt8) ENGINE = MergeTree ORDER BY a",
                "CREATE MATERIALIZED VIEW $db.mv ENGINE = MergeTree ORDER BY a AS SELECT a FROM $db.t");
        var reports = new ArrayList<Progress>();

        BackupResult result = backUp(scratch.server(), new Job(reports::add), database, empty);

        assertThat(result.contents()).startsWith("2 objects from 2 databases");
        assertThat(folder.resolve("b").toFile().list())
                .containsExactlyInAnyOrder(
                        "backup_struct.json", "backup_light_struct.json", "steward.json", "metadata");
        assertThat(folder.resolve("b/metadata").toFile().list())
                .containsExactlyInAnyOrder("databases.tar", database + ".tar");
        assertThat(Files.readString(folder.resolve("b/metadata/" + database + ".tar")))
                .containsPattern("ATTACH MATERIALIZED VIEW _ UUID '.{36}' TO INNER UUID '.{36}'\n\\(")
                .containsPattern("ATTACH TABLE _ UUID '.{36}'");
        JsonNode light = Samples.json(Files.readString(folder.resolve("b/backup_light_struct.json")));
        assertThat(light.path("databases")).isEmpty();
        assertThat(light.at("/meta/state").asText()).isEqualTo("created");
        assertThat(light.at("/meta/start_time").asText())
                .matches("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d\\.\\d{6} \\+0000");
        assertThat(reports.stream()
                        .filter(report -> report.unit() == Progress.Unit.BYTES)
                        .reduce((earlier, later) -> later)
                        .orElseThrow())
                .extracting(Progress::done, Progress::total)
                .containsOnly(Files.size(folder.resolve("b/metadata/databases.tar"))
                        + Files.size(folder.resolve("b/metadata/" + database + ".tar")));
    }

    @Test
    void twoBackupsWithinOneSecondGetNamesOfTheirOwn() {
        var maker = new BackupMaker(Clock.fixed(Instant.parse("2026-01-02T03:04:05Z"), ZoneOffset.UTC));
        var request = new BackupRequest(Repository.inFolder(folder), "", List.of(scratch.database()));

        assertThat(Stream.of(1, 2)
                        .map(run -> maker.make(scratch.server(), request, Job.unwatched())
                                .info()
                                .name()))
                .containsExactly("20260102T030405", "20260102T030406");
    }

    @Test
    void aReadonlyUserGetsTheSameStatements() throws IOException {
        String database = embedded.database();
        embedded.runIn(
                database,
                "CREATE TABLE $db.t (a UInt8) ENGINE = Log",
                "CREATE MATERIALIZED VIEW $db.mv ENGINE = Log AS SELECT a FROM $db.t");
        backUp(embedded.server(), Job.unwatched(), database);
        Definition forAdministrator = open().definitionOf(new TableName(database, "mv"));
        LocalFiles.deleteTree(folder.resolve("b"));

        backUp(embedded.connect(TestServers.embeddedAs("readonly")), Job.unwatched(), database);

        assertThat(open().definitionOf(new TableName(database, "mv"))).isEqualTo(forAdministrator);
    }

    @Test
    void aDatabaseNamedDatabasesDoesNotOverwriteTheListOfDatabases(@TempDir Path data) {
        try (Engine engine = TestServers.startOwn(data);
                Server server = TestServers.connect(engine.settings())) {
            Stream.of("CREATE DATABASE databases", "CREATE TABLE databases.t (a UInt8) ENGINE = Log")
                    .map(Sql::of)
                    .forEach(server.session(Job.unwatched())::execute);
            backUp(server, Job.unwatched());
        }

        assertThat(open().databases())
                .extracting(DatabaseEntry::name, DatabaseEntry::engine)
                .containsExactly(tuple("databases", "Atomic"), tuple("default", "Atomic"));
        assertThat(open().definitionOf(ObjectId.ofDatabase("databases")).body()).contains("Atomic");
        assertThat(open().definitionOf(new TableName("databases", "t")).body()).contains("Log");
    }

    @Test
    void cancelRemovesTheUnfinishedBackup() throws IOException {
        String database = scratch.database();
        scratch.runIn(database, "CREATE TABLE $db.t (a UInt8) ENGINE = Log");
        var job = Job.unwatched();
        try (var proxy = new FaultyProxy(TestServers.main())) {
            Server server = scratch.connect(proxy.settings());
            proxy.hold(READING_STATEMENTS);
            CompletableFuture<?> backup = CompletableFuture.runAsync(() -> backUp(server, job, database));
            eventually().until(() -> proxy.count(READING_STATEMENTS) > 0);
            assertThat(Repository.inFolder(folder).list(Job.unwatched()))
                    .extracting(info -> info.state().toString())
                    .containsExactly("creating");

            job.cancel();

            assertThatThrownBy(backup::join).hasCauseInstanceOf(Cancelled.class);
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aTableRenamedMeanwhileIsReadAgain() throws IOException {
        String database = scratch.database();
        scratch.runIn(database, "CREATE TABLE $db.t0 (a UInt8) ENGINE = Log");

        BackupResult result = backUpWhileRenaming(database, 1);

        assertThat(result.info().isComplete()).isTrue();
        assertThat(open().database(database).orElseThrow().tables()).containsOnlyKeys("t1");
    }

    @Test
    void aTableThatNeverHoldsStillFailsTheBackup() throws IOException {
        String database = scratch.database();
        scratch.runIn(
                database, "CREATE TABLE $db.t0 (a UInt8) ENGINE = Log", "CREATE TABLE $db.calm (a UInt8) ENGINE = Log");

        BackupResult result = backUpWhileRenaming(database, 99);

        assertThatThrownBy(result::requireComplete).hasMessageContaining(database + ".t3");
        assertThat(open().info().state()).isEqualTo(BackupInfo.State.FAILED);
        assertThat(open().database(database).orElseThrow().tables()).containsOnlyKeys("calm");
    }

    @Test
    void aChosenViewBringsItsInnerTableAndNothingElse() {
        String database = scratch.database();
        scratch.runIn(
                database,
                "CREATE TABLE $db.t (a UInt8) ENGINE = Log",
                "CREATE MATERIALIZED VIEW $db.mv ENGINE = Log AS SELECT a FROM $db.t");
        Function<String, BackupRequest> only = table -> new BackupRequest(
                Repository.inFolder(folder),
                "b",
                new Selection(List.of(), List.of(new TableName(database, table)), false),
                Set.of());
        var maker = new BackupMaker(Clock.systemUTC());

        assertThatThrownBy(() -> maker.make(scratch.server(), only.apply("absent"), Job.unwatched()))
                .hasMessageContaining("sees no table");
        maker.make(scratch.server(), only.apply("mv"), Job.unwatched());

        assertThat(open().database(database).orElseThrow().tables().keySet())
                .satisfiesExactly(
                        inner -> assertThat(inner).startsWith(".inner_id."),
                        view -> assertThat(view).isEqualTo("mv"));
    }

    @Test
    void anExistingBackupIsNeverOverwritten() {
        String database = scratch.database();
        Instant started =
                backUp(scratch.server(), Job.unwatched(), database).info().startedAt();

        assertThatThrownBy(() -> backUp(scratch.server(), Job.unwatched(), database))
                .isInstanceOf(Refusal.class);
        assertThat(open().info().startedAt()).isEqualTo(started);
    }

    @Test
    void anUnknownDatabaseWritesNothing() {
        assertThatThrownBy(() -> backUp(scratch.server(), Job.unwatched(), scratch.database(), "steward_nowhere"))
                .hasMessageContaining("sees no database steward_nowhere")
                .hasMessageContaining("GRANT SHOW");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anAlteredObjectIsNoticed() throws IOException {
        String database = scratch.database();
        scratch.runIn(database, "CREATE TABLE $db.t (a UInt8) ENGINE = Log");
        backUp(scratch.server(), Job.unwatched(), database);
        Path tarball = folder.resolve("b/metadata/" + database + ".tar");
        Files.writeString(tarball, Files.readString(tarball).replace("UInt8", "Int16"));

        assertThat(Repository.inFolder(folder).integrityCheck(Job.unwatched()).test(open().info()))
                .isFalse();

        assertThatThrownBy(() -> open().definitionOf(new TableName(database, "t")))
                .hasMessageContaining("has been altered since it was written");
    }

    @Test
    void aBackupFromANewerStewardIsRefused() throws IOException {
        backUp(scratch.server(), Job.unwatched(), scratch.database());
        Files.writeString(folder.resolve("b/steward.json"), "{\"format\": 99}");

        assertThatThrownBy(this::open).hasMessageContaining("A newer Steward");
    }

    private BackupResult backUpWhileRenaming(String database, int times) throws IOException {
        var renames = new AtomicInteger();
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.before(READING_STATEMENTS, () -> {
                if (renames.get() < times) {
                    scratch.runIn(
                            database, "RENAME TABLE $db.t" + renames.get() + " TO $db.t" + renames.incrementAndGet());
                }
            });
            return backUp(scratch.connect(proxy.settings()), Job.unwatched(), database);
        }
    }

    private BackupResult backUp(Server server, Job job, String... databases) {
        return new BackupMaker(Clock.systemUTC())
                .make(
                        server,
                        new BackupRequest(
                                Repository.inFolder(folder),
                                "b",
                                new Selection(List.of(databases), List.of(), false),
                                Set.of()),
                        job);
    }

    private Backup open() {
        return Repository.inFolder(folder).open("b");
    }
}
