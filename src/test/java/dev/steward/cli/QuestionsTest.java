package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.app.Wiring;
import dev.steward.job.Job;
import dev.steward.testing.Bastion;
import dev.steward.testing.TestServers;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** While a question waits for its answer, it is the last thing on the terminal. */
class QuestionsTest extends CliCase {
    private final StringWriter screen = new StringWriter();

    @Test
    void aRestoreAsksForOneSecretAtATime() throws Exception {
        String database = scratch.database();
        scratch.runIn(database, "CREATE TABLE $db.t (n UInt8) ENGINE = MergeTree ORDER BY n");
        connected("backup", "create", home.resolve("backups").toString(), "--name", "b", "--database", database)
                .exits(0);
        String password = environment.remove("STEWARD_PASSWORD");
        String key = Bastion.writeKey(Bastion.USER_KEY, "hunter2", home.resolve("locked"))
                .toString();
        List<String> interruptions = new CopyOnWriteArrayList<>();
        Terminal terminal = terminal(() -> {
            String asked = screen.toString();
            Job.unwatched().sleep(Duration.ofSeconds(2));
            interruptions.add(screen.toString().substring(asked.length()));
            return asked.endsWith(key + ": ") ? "hunter2" : password;
        });

        try (var bastion = new Bastion()) {
            int exitCode = new Cli(Wiring.workbench(environment, clock), environment, terminal, (to, access) -> {})
                    .run(
                            "restore",
                            "sftp://" + bastion.withPassword().login() + home.resolve("backups"),
                            "b",
                            "--sftp-key=" + key,
                            "--ssh-host-key=" + bastion.fingerprint(),
                            "--uri=" + TestServers.uriOf(TestServers.main()),
                            "--dry-run");

            assertThat(exitCode).as(screen.toString()).isZero();
        }
        assertThat(interruptions).isNotEmpty().containsOnly("");
    }

    @Test
    void progressOfOtherWorkDoesNotEraseAQuestion() {
        var jobs = new Job[1];
        Terminal terminal = terminal(() -> {
            jobs[0].begin("Reading the backup");
            jobs[0].sleep(Duration.ofMillis(700));
            return "";
        });
        try (var output = new Output(terminal, new Options(environment))) {
            jobs[0] = new Job(output::show);
            output.askSecret("Type the password: ", jobs[0]);

            assertThat(screen).hasToString("Type the password: ");
        }
    }

    private Terminal terminal(Supplier<String> hiddenLine) {
        return new Terminal(
                new BufferedReader(new StringReader("")),
                new PrintWriter(new StringWriter()),
                new PrintWriter(screen),
                true,
                hiddenLine);
    }
}
