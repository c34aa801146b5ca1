package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.sql.TableName;
import dev.steward.storage.LocalFiles;
import dev.steward.testing.Samples;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a release has written opens in every later one. Each archive under {@code releases} stays as it is for good. */
class ReleasesTest extends CliCase {
    @TempDir
    Path files;

    static List<Path> releases() {
        return LocalFiles.list(Path.of("src/test/resources/dev/steward/releases"), ".zip");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void everythingOpensAndCanStillBeUsed(Path release) throws IOException {
        unpack(release.getFileName().toString());
        // The server that the journal and the history know.
        Files.copy(
                files.resolve("identity"),
                Files.createDirectories(files.resolve("engine")).resolve("identity"));
        Engine engine = TestServers.startOwn(files.resolve("engine"));
        try (Server server = TestServers.connect(engine.settings())) {
            environment.put(
                    "MELTANO_STATE_BACKEND_URI",
                    TestServers.uriOf(engine.settings()).replace("http:", "clickhouse:"));
            environment.put("STEWARD_PASSWORD", engine.settings().password().reveal());
            StateTables.DEFAULT.definitions().forEach(server.session(Job.unwatched())::execute);

            for (String name : List.of("plain", "encrypted")) {
                steward("backup", "verify", path("backups"), name, "--key-file", path("key"))
                        .exits(0);
                steward(
                                "restore",
                                path("backups"),
                                name,
                                "--key-file",
                                path("key"),
                                "--map-database",
                                "shop:" + name,
                                "--yes")
                        .exits(0);
                assertThat(Scratch.columnOn(
                                server, "SELECT (count(), sum(id)) AS v FROM ?", new TableName(name, "odd")))
                        .containsExactly("(50,2500)");
            }
            assertThat(steward("journal", "--json").exits(0).json().findValuesAsText("title"))
                    .contains("Restore shop.orders from plain")
                    .hasSize(6);
            assertThat(steward("state", "history", "orders", "--json")
                            .exits(0)
                            .json()
                            .findValuesAsText("why"))
                    .containsExactly("Replaced by: Set orders");
            String lastEdit =
                    steward("journal", "--json").json().get(2).path("id").asText();
            steward("undo", lastEdit, "--force", "--yes").exits(0);
            assertThat(steward("state", "get", "orders")
                            .exits(0)
                            .json()
                            .at("/singer_state/at")
                            .asInt())
                    .isOne();

            assertThat(steward("state", "snapshot", "list", "--json")
                            .exits(0)
                            .json()
                            .findValuesAsText("states"))
                    .containsExactly("1");
        } finally {
            engine.discard();
        }
        assertThat(steward("connection", "list", "--json")
                        .exits(0)
                        .json()
                        .get(0)
                        .toString())
                .contains("\"production\":true", "\"read_only\":true", "\"colour\":\"red\"", "bastion.example.com");
        assertThat(steward("repository", "list").exits(0).out()).contains("nightly", "/srv/backups");
    }

    @ParameterizedTest
    @CsvSource({
        "backups/plain/steward.json, backup show backups plain",
        "backups/plain/steward.json, backup delete backups plain --yes",
        "home/journal/20261225-130400-081bbd12.json, journal",
        "home/journal/20261225-130400-081bbd12.json, aside list",
        "home/journal/20261225-130400-081bbd12.json, recover",
        "home/history/snapshots/first.jsonl, state snapshot list",
        "home/profiles.json, connection list",
        "home/profiles.json, connection save other --uri http://127.0.0.1",
        "home/repositories.json, repository list"
    })
    void aNewerFormatIsRefusedAndLeftAsItIs(String name, String command) throws IOException {
        unpack("0.1.0.zip");
        Path file = files.resolve(name);
        String newer = Files.readString(file).replaceFirst("(\"format\": ?)1", "$199");
        Files.writeString(file, newer);
        environment.put(
                "MELTANO_STATE_BACKEND_URI",
                TestServers.uriOf(TestServers.main()).replace("http:", "clickhouse:"));

        Result result = steward(Stream.of(command.split(" "))
                .map(word -> word.equals("backups") ? path(word) : word)
                .toArray(String[]::new));

        assertThat(result.exits(1).err()).containsIgnoringCase("a newer Steward wrote");
        assertThat(file).hasContent(newer);
    }

    private void unpack(String release) throws IOException {
        Samples.unpack("releases/" + release, files);
        environment.put("STEWARD_HOME", path("home"));
    }

    private String path(String name) {
        return files.resolve(name).toString();
    }
}
