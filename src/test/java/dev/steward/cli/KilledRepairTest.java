package dev.steward.cli;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.testing.FaultyProxy;
import dev.steward.testing.StewardProcess;
import dev.steward.testing.TestServers;
import dev.steward.testing.Writer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KilledRepairTest extends RepairCase {
    private static final String OLD = "$db.t WHERE id < 5000";

    @Test
    void aRepairThatIsCancelledBeforeTheNewerRowsAreBackSaysWhatToDo() throws IOException {
        run(ORDERS, FILL);
        backUp();
        run("ALTER TABLE $db.t UPDATE total = 0 WHERE id = 1");
        var inserted = new AtomicInteger();
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.after("INSERT INTO `_steward`.`_draft", () -> {
                run("INSERT INTO $db.t VALUES (5000, '2026-01-02', 0, '')");
                inserted.incrementAndGet();
            });
            proxy.from(1, "`_late_", this::cancel);

            assertThat(through(proxy.settings(), argumentsOf("repair", "--changed"))
                            .exits(1)
                            .err())
                    .contains("Cancelled.", "may be missing from " + table, "None of them is lost", "steward recover");
        }
        connected("recover", "--yes").exits(0);

        assertThat(value("SELECT (countIf(id = 5000) > 0, sumIf(total, id = 1)) FROM $db.t"))
                .isEqualTo("(1,2)");
        assertThat(value("SELECT countIf(id = 5000) FROM $db.t")).isEqualTo(inserted.toString());
    }

    /** The process is killed while it waits for the answer to the nth such statement, which never reaches the server. */
    @ParameterizedTest
    @CsvSource({
        "ALTER TABLE `_steward`.`_draft, 3, --where=1, repeat",
        "MOVE PARTITION ID, 1, --where=1, repeat",
        "DETACH TABLE, 1, --where=1, repeat",
        "MOVE PARTITION ID, 1, --changed, undo",
        "MOVE PARTITION ID, 2, --changed, repeat",
        "MOVE PARTITION ID, 4, --changed, undo"
    })
    void aKilledRepairIsFinishedByRepeatingItOrUndone(String statement, int occurrence, String option, String remedy)
            throws IOException {
        run(ORDERS, FILL);
        backUp();
        String whole = digest(OLD);
        run("ALTER TABLE $db.t DELETE WHERE id % 40 = 0");
        if (option.equals("--changed")) {
            run("ALTER TABLE $db.t UPDATE total = 0 WHERE id % 40 = 1");
        }
        String damaged = digest(OLD);
        var writer = new Writer(embedded.server(), "INSERT INTO " + table + " (id) VALUES (?)", n -> 5000 + n);
        try (writer;
                var proxy = new FaultyProxy(TestServers.embedded())) {
            var reached = new AtomicBoolean();
            proxy.from(occurrence, statement, () -> {
                reached.set(true);
                proxy.block();
            });
            try (var steward = new StewardProcess(
                    home,
                    environment,
                    Stream.concat(
                                    Stream.of("--uri", TestServers.uriOf(proxy.settings())),
                                    Stream.of(argumentsOf("repair", option)))
                            .toArray(String[]::new))) {
                eventually().untilTrue(reached);
                List<ProcessHandle> engines = steward.handle().descendants().toList();
                steward.handle().destroyForcibly();
                steward.exitCode();
                // They write into the test's folder until they have noticed.
                engines.forEach(ProcessHandle::destroyForcibly);
            }

            (remedy.equals("undo") ? connected("undo", "--yes") : rows("repair", option)).exits(0);
        }

        assertThat(digest(OLD)).isEqualTo(remedy.equals("undo") ? damaged : whole);
        assertThat(value("SELECT count() FROM $db.t WHERE id >= 5000"))
                .isEqualTo(String.valueOf(writer.acknowledged().size()));
        assertThat(connected("recover", "--dry-run").exits(3).err())
                .contains("No restore on this server was left halfway");
    }
}
