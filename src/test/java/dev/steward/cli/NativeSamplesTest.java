package dev.steward.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.profile.Secret;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.Digests;
import dev.steward.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The samples that ClickHouse's own BACKUP wrote, through the command line. */
class NativeSamplesTest extends CliCase {
    private static final JsonNode EXPECTED =
            Samples.json(Samples.text("native/expected.json")).path("backups");

    private Path root;

    @BeforeEach
    void unpack() throws IOException {
        root = Samples.nativeBackups(home.resolve("samples"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"full", "incr", "hashed", "whole.tar.zst", "whole.zip", "locked.zip"})
    void everyTableComesBackAsItWas(String name) {
        environment.put("STEWARD_ARCHIVE_PASSWORD", "open sesame");
        JsonNode tables = EXPECTED.valueStream()
                .filter(backup -> backup.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow()
                .path("tables");
        Backup backup = Repository.inFolder(root)
                .withArchivePassword(new Secret("open sesame"))
                .open(name);
        var arguments = new ArrayList<>(List.of(
                "restore", root.toString(), name, "--yes", "--without-ttl", "--allow-incomplete", "--pending", "skip"));
        var targets = new HashMap<String, String>();
        backup.databases().forEach(database -> targets.put(database.name(), scratch.database()));
        targets.values().forEach(target -> scratch.run("DROP DATABASE ? SYNC", Sql.name(target)));
        targets.forEach((from, to) -> arguments.addAll(List.of("--map-database", from + ":" + to)));

        backup("verify", name).exits(0);
        connected(arguments.toArray(String[]::new)).exits(0);

        assertThat(backup.objects()).filteredOn(ObjectId::isTable).hasSize(tables.size());
        for (JsonNode table : tables) {
            var source = new TableName(
                    table.path("database").asText(), table.path("table").asText());
            var target = new TableName(targets.get(source.database()), source.table());
            JsonNode rows = table.has("restore_gives") && !source.table().equals("renamed")
                    ? table.path("restore_gives")
                    : table;
            assertThat(Digests.sha256Of(backup.statementOf(ObjectId.of(source)).getBytes(UTF_8)))
                    .isEqualTo(table.path("statement_sha256").asText());
            if (source.table().equals("members")) {
                // A merge may remove the older rows at any moment. The later part must win.
                assertThat(scratch.column("SELECT (count(), countIf(name LIKE 'new%')) AS v FROM ? FINAL", target))
                        .containsExactly("(50,20)");
            } else if (!rows.path("rows").isNull()) {
                assertThat(scratch.column("SELECT (count(), sum(cityHash64(formatRow('TSV', *)))) AS v FROM ?", target))
                        .as("%s", source)
                        .containsExactly("(" + rows.path("rows") + ","
                                + rows.path("hash").asText() + ")");
            }
        }
    }

    @Test
    void theListShowsEachBackupWithoutAPasswordAndPruneLeavesThemAlone() throws IOException {
        Files.writeString(root.resolve("notes.txt"), "no backup");
        JsonNode listed =
                steward("backup", "list", root.toString(), "--json").exits(0).json();

        assertThat(listed.valueStream())
                .extracting(
                        backup -> backup.path("name").asText(),
                        backup -> backup.path("format").asText(),
                        backup -> backup.path("state").asText())
                .containsExactlyInAnyOrderElementsOf(EXPECTED.valueStream()
                        .map(backup -> tuple(
                                backup.path("name").asText(),
                                "native",
                                backup.path("complete").asBoolean() ? "created" : "creating"))
                        .toList());
        assertThat(backup("verify", "killed").exits(1).err()).contains("killed is not finished");
        assertThat(backup("show", "killed.tar").exits(1).err()).contains("killed.tar is not finished");
        assertThat(backup("show", "locked.zip").exits(1).err()).contains("locked.zip", "STEWARD_ARCHIVE_PASSWORD");
        environment.put("STEWARD_ARCHIVE_PASSWORD", "open barley");
        assertThat(backup("show", "locked.zip").exits(1).err())
                .contains("does not open backup locked.zip")
                .doesNotContain("barley");

        steward("backup", "prune", root.toString(), "--keep-last", "1", "--yes").exits(0);
        backup("delete", "full", "--yes").exits(3);
        backup("delete", "whole.zip", "--yes").exits(3);
        assertThat(steward("backup", "list", root.toString(), "--json").json()).hasSize(listed.size());
    }

    @Test
    void theOtherCommandsReadThemToo() {
        environment.put("STEWARD_ARCHIVE_PASSWORD", "open sesame");

        assertThat(backup("diff", "incr", "full").exits(0).out())
                .contains("library.stacks", "library.migrations", "library.members");
        assertThat(backup("timeline", "library.members").exits(0).out()).contains("added later");
        assertThat(backup("sql", "whole.zip", "--table", "library.fees")
                        .exits(0)
                        .out())
                .contains("CREATE MATERIALIZED VIEW");
        assertThat(backup("partitions", "incr", "library.loans", "--json")
                        .exits(0)
                        .json()
                        .findValuesAsText("partition"))
                .containsExactly("202602", "202603");
        assertThat(backup("preview", "whole.tar.zst", "pending.renamed", "--limit", "1", "--json")
                        .exits(0)
                        .json()
                        .path("rows")
                        .toString())
                .isEqualTo("[[\"0\",\"100\"]]");
        assertThat(backup("rehearse", "whole.tar.zst", "--json")
                        .exits(0)
                        .json()
                        .path("objects")
                        .valueStream())
                .extracting(
                        object -> object.path("name").asText(),
                        object -> object.path("rows").asText())
                .contains(tuple("members", "70"), tuple("journal", "60"), tuple("fees", "3"), tuple("rates", "null"));
        assertThat(steward("backup", "list", root.resolve("whole.tar.zst").toString(), "--json")
                        .exits(0)
                        .json()
                        .findValuesAsText("name"))
                .containsExactly("whole.tar.zst");
    }

    @Test
    void aPendingDeleteNeedsADecisionAndSparesLaterRows() {
        String target = scratch.database() + ".t";

        assertThat(restore("pending.deleting", target).exits(3).err())
                .contains("DELETE WHERE (id < 10)", "--pending apply");
        restore("pending.deleting", target, "--pending", "apply").exits(0);

        assertThat(scratch.column(
                        "SELECT (countIf(s = 'first'), countIf(s = 'second')) AS v FROM ?", TableName.parse(target)))
                .containsExactly("(10,5)");
    }

    @Test
    void rowsThatTheServerNeverSavesAreNotShownAsEmpty() {
        String target = scratch.database() + ".t";

        assertThat(backup("show", "full").exits(0).out())
                .containsPattern("library.rates +Join +No rows.*does not save");
        assertThat(backup("verify", "full").exits(0).out())
                .contains("no rows of library.rates", "pending.patched allows lightweight updates");
        assertThat(restore("library.rates", target).exits(3).err()).contains("library.rates", "--allow-incomplete");
        restore("library.rates", target, "--schema-only").exits(0);
    }

    @Test
    void aBaseIsFoundByItsUuidOrNamedAsMissing() throws IOException {
        Path index = root.resolve("incr/.backup");
        Files.writeString(
                index,
                Files.readString(index)
                        .replace(
                                "Disk('backups', 'full')",
                                "S3('https://user:hush@127.0.0.1:1/b/full/?sig=hush', 'key', 'hush')"));
        Files.move(root.resolve("full"), root.resolve("renamed"));
        Files.move(root.resolve("hashed"), root.resolve("full"));
        backup("verify", "incr").exits(0);
        steward("backup", "verify", root.resolve("incr").toString(), "incr").exits(0);

        Path elsewhere = Files.move(root.resolve("renamed"), home.resolve("elsewhere"));
        assertThat(backup("verify", "incr").exits(1).err())
                .contains("needs the base full", "2402095c", "--base")
                .doesNotContain("hush", "127.0.0.1");
        backup("verify", "incr", "--base", elsewhere.toString()).exits(0);
    }

    private Result restore(String table, String target, String... options) {
        return connected(Stream.concat(
                        Stream.of("restore", root.toString(), "full", "--table", table, "--as", target, "--yes"),
                        Stream.of(options))
                .toArray(String[]::new));
    }

    private Result backup(String command, String... arguments) {
        return steward(Stream.concat(Stream.of("backup", command, root.toString()), Stream.of(arguments))
                .toArray(String[]::new));
    }
}
