package dev.steward.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.journal.facts.ObjectFacts;
import dev.steward.sql.OnCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JournalTest {
    private static final String FORMAT_1 = """
            {"format": 1, "id": "20260101-000000-0a1b2c3d", "title": "Restore shop.orders from b",
             "started_at": "2026-01-01T00:00:00Z", "status": "unfinished", "message": "",
             "server_id": "s", "address": "ch:8123", "server_user": "dba", "local_user": "me", "process_id": 0, "undoes": null,
             "steps": [{"kind": "create-object", "description": "Create table shop.orders", "sql": "CREATE TABLE t",
                        "status": "unknown", "undo": {"database": "shop", "table": "orders", "uuid": null}}]}""";

    @TempDir
    Path folder;

    @Test
    void readsItsFirstFormatAndNamesWhatItCannotRead() throws IOException {
        Files.writeString(folder.resolve("good.json"), FORMAT_1);
        Files.writeString(folder.resolve("cut.json"), FORMAT_1.substring(0, 50));
        Files.writeString(folder.resolve("newer.json"), FORMAT_1.replace("\"format\": 1", "\"format\": 99"));
        Files.writeString(folder.resolve(".123.partial"), "{");

        Journal.Contents contents = new Journal(folder, Clock.systemUTC()).read();

        assertThat(contents.entries())
                .singleElement()
                .satisfies(entry -> assertThat(entry.steps())
                        .containsExactly(new StepRecord(
                                new ObjectFacts.CreateObject("shop", "orders", null, false, OnCluster.NONE, "", null),
                                "Create table shop.orders",
                                "CREATE TABLE t",
                                StepRecord.Status.UNKNOWN,
                                false,
                                "")))
                .satisfies(entry ->
                        assertThat(entry.origin()).isEqualTo(new JournalEntry.Origin("s", "ch:8123", "dba", "me", 0)));
        assertThat(contents.unreadable())
                .hasSize(2)
                .anyMatch(line -> line.contains("cut.json"))
                .anyMatch(line -> line.contains("a newer Steward"));
    }

    @Test
    void anOutlineHasTheStepsOnlyOfWhatIsNotDone() throws IOException {
        Files.writeString(folder.resolve("open.json"), FORMAT_1);
        Files.writeString(folder.resolve("done.json"), FORMAT_1.replace("unfinished", "done"));
        Files.writeString(
                folder.resolve("newer.json"),
                FORMAT_1.replace("unfinished", "done").replace("\"format\": 1", "\"format\": 99"));
        Files.writeString(folder.resolve("cut.json"), FORMAT_1.substring(0, 50));
        Files.writeString(folder.resolve("empty.json"), "");

        Journal.Contents outline = new Journal(folder, Clock.systemUTC()).outline();

        assertThat(outline.entries())
                .map(entry -> entry.status() + " " + entry.steps().size())
                .containsExactlyInAnyOrder("UNFINISHED 1", "DONE 0");
        assertThat(outline.unreadable()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        "create-object" | "shrink-table" | a step of the kind "shrink-table"
        "uuid": null    | "uuid": "x"    | its field uuid is missing or malformed
        "unknown"       | "maybe"        | its field status is missing or malformed
        "create-object" | "write-states" | its field change is missing or malformed
        """)
    void anEntryWithAStepThatItDoesNotUnderstandIsRefused(String good, String bad, String reason) throws IOException {
        Files.writeString(folder.resolve("odd.json"), FORMAT_1.replace(good, bad));

        Journal.Contents contents = new Journal(folder, Clock.systemUTC()).read();

        assertThat(contents.entries()).isEmpty();
        assertThat(contents.unreadable()).singleElement().asString().contains("odd.json", reason);
    }

    @Test
    void readingCreatesNothing() {
        assertThat(new Journal(folder.resolve("journal"), Clock.systemUTC())
                        .read()
                        .entries())
                .isEmpty();
        assertThat(folder).isEmptyDirectory();
    }
}
