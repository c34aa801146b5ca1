package dev.steward.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.steward.app.Wiring;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupKey;
import dev.steward.archive.Repository;
import dev.steward.archive.Verification;
import dev.steward.backup.BackupItem;
import dev.steward.failure.BadInput;
import dev.steward.failure.Bug;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.history.StateFile;
import dev.steward.meltano.project.MeltanoProject;
import dev.steward.profile.ConnectionUri;
import dev.steward.profile.Secret;
import dev.steward.restore.SchemaScript;
import dev.steward.restore.request.Renaming;
import dev.steward.schema.Constraints;
import dev.steward.schema.Definition;
import dev.steward.schema.NotADefinition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.References;
import dev.steward.schema.TableEngine;
import dev.steward.schema.Ttls;
import dev.steward.sql.Secrets;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import dev.steward.table.Replication;
import dev.steward.testing.Samples;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Workbench;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each reader must read its unspoiled input. It must then read each spoiled input, or refuse it in the way that is expected of that
 * reader. {@code -Dsteward.inputs} says how many inputs each reader gets. The limits on time and memory only end a reader that runs away.
 */
@Timeout(value = 6, unit = TimeUnit.HOURS)
class FuzzTest {
    private static final int INPUTS = Integer.getInteger("steward.inputs", 300);
    private static final long MOST_ALLOCATED = 512_000_000;
    private static final Duration LONGEST = Duration.ofSeconds(20);
    private static final Executor READING = Executors.newCachedThreadPool();

    private final Mutator mutator = new Mutator(Long.getLong("steward.seed", 1));

    @TempDir
    Path folder;

    private interface Reader {
        void read(byte[] input) throws IOException, InvalidJson, NotADefinition;
    }

    @Test
    void statements() throws IOException {
        Backup backup =
                Repository.inFolder(Samples.chBackup("tar-plain", folder)).open("full1");
        fuzzText(
                backup.objects().stream().map(backup::statementOf).toList(),
                NotADefinition.class::isInstance,
                input -> {
                    String text = new String(input, UTF_8);
                    assertThat(Tokenizer.tokenize(text).stream()
                                    .map(Token::text)
                                    .collect(joining()))
                            .isEqualTo(text);
                    Secrets.masked(text);
                    Definition definition = Definition.parse(text);
                    ObjectId id = ObjectId.of(new TableName("shop", "t"));
                    new References(id, definition, any -> true).renamed(any -> id);
                    ParsedDefinition.of(definition).settings();
                    Constraints.without(Ttls.without(
                                    Replication.fit(definition, TableEngine.Family.REPLICATED, null, false)))
                            .create(id.sql(), null);
                });
    }

    @Test
    void json() {
        fuzzText(Samples.text("meltano/state-rows.jsonl").lines().toList(), InvalidJson.class::isInstance, input -> {
            String written = JsonWriter.compact(JsonReader.read(input));
            assertThat(JsonWriter.compact(Samples.json(written))).isEqualTo(written);
        });
    }

    @Test
    void uris() {
        fuzzText(
                List.of(
                        "clickhouse://etl:p%40ss@ch.example.com:8123/db?secure=true",
                        "https://[::1]:8443", "http://u@h:8123/db"),
                BadInput.class::isInstance,
                input -> ConnectionUri.parse(new String(input, UTF_8))
                        .toSettings()
                        .url());
    }

    @ParameterizedTest
    @ValueSource(strings = {".env", "meltano.yml"})
    void meltanoProjects(String name) throws IOException {
        Map<String, String> files = Map.of(
                ".env",
                        "# the server\nexport HOST='h'\nPASSWORD=\"a\\nb\" # two lines\nMELTANO_STATE_BACKEND_CLICKHOUSE_PORT=${PORT:-8123}\n",
                "meltano.yml",
                        "version: 1\ndefault_environment: dev\nenvironments:\n- name: dev\n  env: &e {A: b}\nstate_backend:\n  uri: clickhouse://u:${PASSWORD}@$HOST/db\n  clickhouse:\n    secure: true\n");
        files.forEach((file, text) -> LocalFiles.write(folder.resolve(file), Content.of(text)));
        assertThat(new MeltanoProject(folder, "", null)
                        .resolve(Map.of())
                        .connection()
                        .url())
                .isEqualTo("https://h:8123");

        fuzzText(List.of(files.get(name)), BadInput.class::isInstance, input -> {
            Files.write(folder.resolve(name), input);
            new MeltanoProject(folder, "", null).resolve(Map.of());
        });
    }

    @ParameterizedTest
    @CsvSource({
        "tar-plain, full1, .*json",
        "tar-plain, full1, .*metadata.*",
        "tar-plain, full1, .*/data/shop/orders/.*",
        "legacy-plain, full1, .*sql"
    })
    void chBackups(String sample, String name, String spoiled) throws IOException {
        Path root = Samples.chBackup(sample, folder);
        fuzzFiles(root.resolve(name), spoiled, blaming(name), () -> readAll(Repository.inFolder(root), name));
    }

    @ParameterizedTest
    @CsvSource({
        "full, .*/full/\\.backup",
        "full, .*/full/.*",
        "incr, .*/(incr/.*|full/\\.backup)",
        "whole.zip, .*whole.zip",
        "locked.zip, .*locked.zip",
        "whole.tar.zst, .*zst"
    })
    void nativeBackups(String name, String spoiled) throws IOException {
        Path root = Samples.nativeBackups(folder);
        Repository repository = Repository.at(root.resolve(name), null).withArchivePassword(new Secret("open sesame"));
        fuzzFiles(root, spoiled, blaming(name).or(blaming("full")), () -> readAll(repository, name));
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "encrypted"})
    void stewardsBackups(String name) throws IOException {
        Samples.unpack("releases/0.1.0.zip", folder);
        Path root = folder.resolve("backups");
        var cipher =
                new BackupKey(new Secret(Files.readString(folder.resolve("key")).strip()), BackupKey.USUAL_CHUNK);

        fuzzFiles(root.resolve(name), ".*", blaming(name), () -> readAll(Repository.at(root, cipher), name));
    }

    @ParameterizedTest
    @ValueSource(strings = {".*/journal/.*json", ".*/snapshots/.*", ".*/(profiles|repositories).json"})
    void stewardsHome(String spoiled) throws IOException {
        Samples.unpack("releases/0.1.0.zip", folder);
        Workbench workbench = Wiring.workbench(TestServers.environment(folder.resolve("home")), Clock.systemUTC());

        assertThat(workbench.journal().read().entries()).isNotEmpty();
        assertThat(workbench.history().snapshots().list().readable()).isNotEmpty();
        assertThat(workbench.profiles().list()).isNotEmpty();
        assertThat(workbench.places().list()).isNotEmpty();

        fuzzFiles(
                folder.resolve("home"), spoiled, blaming(folder.resolve("home").toString()), () -> {
                    var snapshots = workbench.history().snapshots().list();
                    snapshots.readable().forEach(StateFile::rows);
                    workbench.profiles().list();
                    workbench.places().list();
                    // These two list what they cannot read, and do not throw.
                    Stream.concat(workbench.journal().read().unreadable().stream(), snapshots.damage().stream())
                            .forEach(damage -> new Failure(damage, "").raise());
                });
    }

    private void readAll(Repository repository, String name) {
        repository.list(Job.unwatched());
        Backup backup = repository.open(name);
        BackupItem.allIn(backup);
        Verification verification = backup.verify(Job.unwatched());
        SchemaScript.of(backup, Set.copyOf(backup.objects()), Renaming.NONE, Job.unwatched());
        verification.requireSound();
    }

    /** A failure that names the spoiled backup or file. */
    private static Predicate<Exception> blaming(String name) {
        return refusal ->
                refusal instanceof Failure failure && failure.problem().contains(name);
    }

    private void fuzzFiles(Path root, String names, Predicate<Exception> expected, Runnable reading)
            throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.walk(root)) {
            files = all.filter(
                            file -> Files.isRegularFile(file) && file.toString().matches(names))
                    .sorted()
                    .toList();
        }
        // A reader that refuses everything would otherwise pass.
        reading.run();
        int refused = 0;
        for (int round = 0; round < INPUTS / 10; round++) {
            Path file = mutator.oneOf(files);
            byte[] good = Files.readAllBytes(file);
            refused += isRefused(mutator.spoil(good), expected, input -> {
                        Files.write(file, input);
                        reading.run();
                    })
                    ? 1
                    : 0;
            Files.write(file, good);
        }
        assertThat(refused).as("spoiled inputs that were noticed").isPositive();
    }

    private void fuzzText(List<String> good, Predicate<Exception> expected, Reader reader) {
        good.forEach(text ->
                assertThatCode(() -> reader.read(text.getBytes(UTF_8))).as(text).doesNotThrowAnyException());
        assertThat(IntStream.range(0, INPUTS)
                        .filter(round ->
                                isRefused(mutator.spoil(mutator.oneOf(good).getBytes(UTF_8)), expected, reader))
                        .count())
                .as("spoiled inputs that were noticed")
                .isPositive();
    }

    private static boolean isRefused(byte[] input, Predicate<Exception> expected, Reader reader) {
        var refused = new AtomicBoolean();
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        CompletableFuture<Long> allocated = CompletableFuture.supplyAsync(
                () -> {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    try {
                        reader.read(input);
                    } catch (Bug | IOException unforeseen) {
                        throw new AssertionError(unforeseen);
                    } catch (Failure | InvalidJson | NotADefinition refusal) {
                        assertThat(refusal)
                                .hasMessageMatching("(?s).*\\w.*")
                                .matches(expected, "the expected kind of refusal");
                        refused.set(true);
                    }
                    return threads.getCurrentThreadAllocatedBytes() - before;
                },
                READING);
        try {
            assertThat(allocated.get(LONGEST.toSeconds(), TimeUnit.SECONDS))
                    .as("bytes allocated")
                    .isLessThan(MOST_ALLOCATED);
            return refused.get();
        } catch (AssertionError | ExecutionException | InterruptedException | TimeoutException finding) {
            throw new AssertionError("On " + StringUtils.abbreviateMiddle(new String(input, UTF_8), "…", 600), finding);
        }
    }
}
