package dev.steward.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.steward.app.Wiring;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupKey;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupItem;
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
import dev.steward.restore.Renaming;
import dev.steward.restore.Replication;
import dev.steward.restore.SchemaScript;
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
 * Spoiled input is read, or refused in words. {@code -Dsteward.inputs} says how many each reader gets. The caps are far
 * above what any of them needs, and only end one that runs away.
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
        fuzzText(backup.objects().stream().map(backup::statementOf).toList(), input -> {
            String text = new String(input, UTF_8);
            assertThat(Tokenizer.tokenize(text).stream().map(Token::text).collect(joining()))
                    .isEqualTo(text);
            Secrets.masked(text);
            Definition definition = Definition.parse(text);
            ObjectId id = ObjectId.of(new TableName("shop", "t"));
            new References(id, definition, any -> true).renamed(any -> id);
            ParsedDefinition.of(definition).settings();
            Constraints.without(Ttls.without(Replication.fit(definition, TableEngine.Family.REPLICATED, null, false)))
                    .create(id.sql(), null);
        });
    }

    @Test
    void json() {
        fuzzText(Samples.text("meltano/state-rows.jsonl").lines().toList(), input -> {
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
        fuzzText(List.of(files.get(name)), input -> {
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
        fuzzFiles(root.resolve(name), spoiled, () -> readAll(Repository.inFolder(root), name));
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "encrypted"})
    void stewardsBackups(String name) throws IOException {
        Samples.unpack("releases/0.1.0.zip", folder);
        Path root = folder.resolve("backups");
        var cipher =
                new BackupKey(new Secret(Files.readString(folder.resolve("key")).strip()), BackupKey.USUAL_CHUNK);

        fuzzFiles(root.resolve(name), ".*", () -> readAll(Repository.at(root, cipher), name));
    }

    @ParameterizedTest
    @ValueSource(strings = {".*/journal/.*json", ".*/snapshots/.*", ".*/(profiles|repositories).json"})
    void stewardsHome(String spoiled) throws IOException {
        Samples.unpack("releases/0.1.0.zip", folder);
        Workbench workbench = Wiring.workbench(TestServers.environment(folder.resolve("home")), Clock.systemUTC());

        fuzzFiles(folder.resolve("home"), spoiled, () -> {
            workbench.journal().read();
            workbench.history().snapshots().list().readable().forEach(StateFile::rows);
            workbench.profiles().list();
            workbench.places().list();
        });
    }

    private void readAll(Repository repository, String name) {
        repository.list(Job.unwatched());
        Backup backup = repository.open(name);
        BackupItem.allIn(backup);
        backup.verify(Job.unwatched());
        SchemaScript.of(backup, Set.copyOf(backup.objects()), Renaming.NONE, Job.unwatched());
    }

    private void fuzzFiles(Path root, String names, Runnable reading) throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.walk(root)) {
            files = all.filter(
                            file -> Files.isRegularFile(file) && file.toString().matches(names))
                    .sorted()
                    .toList();
        }
        // A reader that refuses everything would otherwise pass.
        reading.run();
        for (int round = 0; round < INPUTS / 10; round++) {
            Path file = mutator.oneOf(files);
            byte[] good = Files.readAllBytes(file);
            attempt(mutator.spoil(good), input -> {
                Files.write(file, input);
                reading.run();
            });
            Files.write(file, good);
        }
    }

    private void fuzzText(List<String> good, Reader reader) {
        good.forEach(text ->
                assertThatCode(() -> reader.read(text.getBytes(UTF_8))).as(text).doesNotThrowAnyException());
        IntStream.range(0, INPUTS)
                .forEach(round -> attempt(mutator.spoil(mutator.oneOf(good).getBytes(UTF_8)), reader));
    }

    private static void attempt(byte[] input, Reader reader) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        CompletableFuture<Long> allocated = CompletableFuture.supplyAsync(
                () -> {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    try {
                        reader.read(input);
                    } catch (Bug | IOException unforeseen) {
                        throw new AssertionError(unforeseen);
                    } catch (Failure | InvalidJson | NotADefinition refusal) {
                        assertThat(refusal).hasMessageMatching("(?s).*\\w.*");
                    }
                    return threads.getCurrentThreadAllocatedBytes() - before;
                },
                READING);
        try {
            assertThat(allocated.get(LONGEST.toSeconds(), TimeUnit.SECONDS))
                    .as("bytes allocated")
                    .isLessThan(MOST_ALLOCATED);
        } catch (AssertionError | ExecutionException | InterruptedException | TimeoutException finding) {
            throw new AssertionError("On " + StringUtils.abbreviateMiddle(new String(input, UTF_8), "…", 600), finding);
        }
    }
}
