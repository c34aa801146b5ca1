package dev.steward.restore;

import static dev.steward.testing.Remedies.offering;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.BackupKey;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.BackupResult;
import dev.steward.backup.InterruptedBackup;
import dev.steward.backup.Selection;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.sql.Sql;
import dev.steward.storage.Content;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.S3Storage;
import dev.steward.storage.Storage;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.S3Server;
import dev.steward.testing.TestServers;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A backup with rows says complete only if it is, and goes on where it was interrupted. */
class RowBackupFaultsTest extends RowCase {
    private static final String READ = "FORMAT Native";

    @BeforeEach
    void createTable() {
        run(
                "CREATE TABLE $db.t ENGINE = MergeTree PARTITION BY n % 6 ORDER BY n AS SELECT number AS n FROM numbers(600)");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anErrorBehindHttp200IsAFailure(boolean throughProxy) throws IOException {
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            Session session = (throughProxy ? scratch.connect(proxy.settings()) : server).session(Job.unwatched());
            var sent = new ByteArrayOutputStream();

            assertThatThrownBy(() -> session.copyOut(
                            List.of("h"),
                            Sql.of("(SELECT cityHash64(number) + throwIf(number = 900000) AS h FROM numbers(1000000))"),
                            sent,
                            rows -> {}))
                    .isInstanceOf(ServerFailure.class)
                    .hasMessageContaining("FUNCTION_THROW_IF_VALUE_IS_NON_ZERO");
            assertThat(sent.size()).isGreaterThan(1_000_000);
        }
    }

    @Test
    void aStreamThatAProxyEndsEarlyIsAFailure() throws IOException {
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.shortenReplyTo(READ);
            assertThatThrownBy(() -> backUpRows(scratch.connect(proxy.settings()), repository(), Job.unwatched()))
                    .hasMessageContaining("was lost");
        }
        assertThat(repository().list(Job.unwatched())).isEmpty();
    }

    @Test
    void aKilledBackupTakesOverThePiecesWhosePartitionsAreUnchanged() throws IOException {
        Path receipts = folder.resolve("backups/b/unfinished");
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.before("_partition_id = '4' " + READ, proxy::block);
            proxy.before("_partition_id = '5' " + READ, proxy::block);
            kill(
                    proxy,
                    () -> LocalFiles.list(receipts, ".json").size() == 5,
                    "backup",
                    "create",
                    folder.resolve("backups").toString(),
                    "--name",
                    "b",
                    "--database",
                    database,
                    "--no-globals",
                    "--rows");
        }
        assertThat(repository().info("b").state()).hasToString("creating");
        assertThat(InterruptedBackup.requestFor(repository().info("b"), repository())
                        .selection()
                        .databases())
                .containsExactly(database);
        run("INSERT INTO $db.t VALUES (600)");

        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            assertThat(backUpRows(scratch.connect(proxy.settings()), repository(), Job.unwatched())
                            .rows())
                    .isEqualTo(601);
            assertThat(proxy.count(READ)).isEqualTo(3);
        }

        assertThat(backup.verify(Job.unwatched()).requireSound().pieces()).isEqualTo(6);
        assertThat(storage().keys("b"))
                .filteredOn(key -> key.matches("b/(rows|unfinished)/.*"))
                .hasSize(6);
        assertThatThrownBy(this::backUpRows).isInstanceOf(Refusal.class).hasMessageContaining("is taken");
    }

    @Test
    void aFullDiskKeepsTheFinishedPieces() {
        var room = new AtomicInteger(4);
        Repository filling = intercepted((method, arguments) -> {
            if (method.equals("write") && arguments[0].toString().endsWith(".zst") && room.decrementAndGet() < 0) {
                storage().write((String) arguments[0], out -> {
                    try (var full = new FileOutputStream("/dev/full")) {
                        ((Content) arguments[1]).writeTo(full);
                    }
                });
            }
        });

        assertThatThrownBy(() -> backUpRows(server, filling, Job.unwatched()))
                .hasMessageContaining("the disk is full")
                .is(offering(Action.RESUME_BACKUP));

        assertThat(repository().info("b").state()).hasToString("failed");
        assertThat(backUpRows().requireComplete().rows()).isEqualTo(600);
    }

    @Test
    void aBackupThatIsCancelledWhileItIsReadBackCanBeResumed() {
        var job = new AtomicReference<Job>();
        job.set(new Job(progress -> {
            if (progress.activity().equals("Reading b back")) {
                job.get().cancel();
            }
        }));

        assertThatThrownBy(() -> backUpRows(server, repository(), job.get()))
                .isInstanceOf(Cancelled.class)
                .hasMessageContaining("were kept");

        assertThat(backUpRows().requireComplete().rows()).isEqualTo(600);
    }

    @Test
    void aWholeBackupStaysCompleteIfItCannotBeTidied() {
        Repository appendOnly = intercepted((method, arguments) -> {
            if (method.equals("delete")) {
                throw new Failure("Access is denied.", "");
            }
        });

        assertThat(backUpRows(server, appendOnly, Job.unwatched())
                        .requireComplete()
                        .warnings())
                .anyMatch(warning -> warning.endsWith("Access is denied."));
        assertThat(backup.verify(Job.unwatched()).requireSound().pieces()).isEqualTo(6);
    }

    @Test
    void aBackupThatIsDeletedWhileItRunsDoesNotComeBackAsComplete() throws IOException {
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.before(
                    "serverTimeZone()", () -> repository().delete(repository().info("b")));

            assertThatThrownBy(() -> backUpRows(scratch.connect(proxy.settings()), repository(), Job.unwatched()))
                    .hasMessageContaining("were deleted while");
        }
        assertThat(repository().list(Job.unwatched())).isEmpty();
    }

    @Test
    void aDiskThatIgnoresCaseKeepsTheRowsOfTablesThatDifferOnlyInIt() {
        run("CREATE TABLE $db.T ENGINE = Log AS SELECT 1 AS n");
        // As on macOS and Windows, where the folder keeps the spelling that it was created under.
        Repository folding = intercepted((method, arguments) -> {
            if (arguments != null && arguments[0] instanceof String key) {
                arguments[0] = key.replace("/T/", "/t/");
            }
        });

        backUpRows(server, folding, Job.unwatched()).requireComplete();

        assertThat(backup.verify(Job.unwatched()).requireSound().pieces()).isEqualTo(7);
    }

    @Test
    void databasesThatDifferOnlyInCaseAreResumedUnlessTheDiskIgnoresCase() {
        String upper = database.toUpperCase(Locale.ROOT);
        Function<Repository, BackupResult> backUp = into -> new BackupMaker(Clock.systemUTC())
                .make(
                        server,
                        new BackupRequest(
                                into,
                                "b",
                                new Selection(List.of(upper, database), List.of(), false),
                                Selection.EVERYTHING,
                                Set.of()),
                        Job.unwatched());
        run("CREATE DATABASE " + upper, "CREATE TABLE " + upper + ".u ENGINE = Log AS SELECT 1 AS n");
        try {
            run("DETACH TABLE $db.t");
            assertThat(backUp.apply(repository()).info().isComplete()).isFalse();
            run("ATTACH TABLE $db.t");

            Repository folding = intercepted((method, arguments) -> {
                if (arguments != null && arguments[0] instanceof String key && key.endsWith(".tar")) {
                    arguments[0] = key.toLowerCase(Locale.ROOT);
                }
            });
            assertThatThrownBy(() -> backUp.apply(folding)).hasMessageContaining("differ only in case");

            assertThat(backUp.apply(repository()).requireComplete().rows()).isEqualTo(601);
            repository().open("b").verify(Job.unwatched()).requireSound();
        } finally {
            run("DROP DATABASE " + upper + " SYNC");
        }
    }

    @Test
    void aTableThatCannotBeReadIsNamedAndStopsNoOther() throws IOException {
        run(
                "CREATE TABLE $db.hungry ENGINE = Log AS SELECT 1 AS n",
                "CREATE TABLE $db.moving AS $db.t",
                "INSERT INTO $db.moving VALUES (1)",
                "ALTER TABLE $db.moving ADD COLUMN gone UInt8");
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.addTo("`hungry` FORMAT", "max_memory_usage=1&max_untracked_memory=0");
            proxy.after(
                    "`moving` WHERE _partition_id = '1' FORMAT",
                    () -> run("ALTER TABLE $db.moving ADD COLUMN more UInt8, DROP COLUMN gone"));

            BackupResult result = backUpRows(scratch.connect(proxy.settings()), repository(), Job.unwatched());

            assertThat(result.rows()).isEqualTo(600);
            assertThatThrownBy(result::requireComplete)
                    .hasMessageContaining(".hungry (The server ran out of memory)")
                    .hasMessageContaining(".moving (A column that is needed does not exist)");
        }
        assertThat(backUpRows().requireComplete().rows()).isEqualTo(602);
    }

    @Test
    void encryptedRowsGoToS3AndComeBack() {
        run("INSERT INTO $db.t SELECT cityHash64(number) * 6 - cityHash64(number) * 6 % 6 FROM numbers(1300000)");
        String content = value("SELECT count(), sum(n) FROM $db.t");
        var storage = new S3Storage("s3://" + S3Server.newBucket() + "/rows", S3Server.settings(), Map.of());
        var progress = new AtomicReference<Progress>();
        backUpRows(
                server,
                new Repository(storage, new BackupKey(BackupKey.newSecret(), BackupKey.USUAL_CHUNK), false),
                new Job(latest -> {
                    if (latest.unit() == Progress.Unit.ROWS) {
                        progress.set(latest);
                    }
                }));
        run("DROP TABLE $db.t SYNC");

        apply(restoring("t"), server);

        assertThat(value("SELECT count(), sum(n) FROM $db.t")).isEqualTo(content);
        assertThat(progress.get().figures()).startsWith("100% · 1,300,600 rows · 10 MB");
        assertThatThrownBy(() -> new Repository(storage, null, false).open("b")).isInstanceOf(NeedsSecret.class);
    }

    private FolderStorage storage() {
        return new FolderStorage(folder.resolve("backups"));
    }

    /** The action sees each call of the storage first, by the method's name, and may change its arguments. */
    private Repository intercepted(BiConsumer<String, Object[]> action) {
        LocalFiles.createFolders(folder.resolve("backups"));
        var storage = (Storage) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Storage.class}, (self, method, arguments) -> {
                    action.accept(method.getName(), arguments);
                    return method.invoke(storage(), arguments);
                });
        return new Repository(storage, null, false);
    }
}
