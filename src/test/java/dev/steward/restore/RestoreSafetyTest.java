package dev.steward.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Plan;
import dev.steward.journal.PlanRunner;
import dev.steward.journal.StepRecord;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.sql.Sql;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The safety rules, on a plan of two steps. */
class RestoreSafetyTest extends RestoreCase {
    @RegisterExtension
    final Scratch scratch = Scratch.onEmbeddedEngine();

    private FaultyProxy proxy;
    private Server server;
    private String database;
    private Plan plan;

    @BeforeEach
    void planTwoTables() throws IOException {
        database = scratch.database();
        scratch.runIn(
                database,
                "CREATE TABLE $db.a (s String DEFAULT 'hunter2') ENGINE = Log",
                "CREATE TABLE $db.b (n UInt8) ENGINE = Log");
        Backup backup = backUp(scratch.server(), database);
        scratch.runIn(database, "DROP TABLE $db.a SYNC", "DROP TABLE $db.b SYNC");
        proxy = new FaultyProxy(TestServers.embedded());
        server = scratch.connect(proxy.settings());
        plan = plan(server, backup, database, "a", "b");
    }

    @AfterEach
    void closeProxy() {
        proxy.close();
    }

    @Test
    void theJournalHasThePlanBeforeItRunsAndNoneOfItsStrings() throws IOException {
        var seen = new CopyOnWriteArrayList<JournalEntry>();
        proxy.before(creating("a"), () -> seen.addAll(journal().read().entries()));

        JournalEntry done = apply(plan, server);

        assertThat(seen).singleElement().extracting(JournalEntry::status).isEqualTo(JournalEntry.Status.RUNNING);
        assertThat(seen.get(0).steps())
                .extracting(
                        step -> ((ObjectFacts.CreateObject) step.facts()).uuid().toString())
                .isEqualTo(scratch.column(
                        "SELECT uuid AS v FROM system.tables WHERE database = ? ORDER BY name", database));
        assertThat(journal().read().entries()).containsExactly(done);
        assertThat(Files.readString(folder.resolve("journal/" + done.id() + ".json")))
                .doesNotContain("hunter2");
    }

    @Test
    void whatRunsIsWhatWasShown() {
        apply(plan, server);

        assertThat(plan.steps())
                .isNotEmpty()
                .allMatch(step -> plan.script().contains(step.sql().text())
                        && proxy.count(step.sql().text()) == 1);
    }

    @Test
    void nothingRunsIfTheJournalCannotBeWritten() throws IOException {
        Files.createFile(folder.resolve("journal"));

        assertThatThrownBy(() -> apply(plan, server))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("could not be recorded");
        assertThat(scratch.tablesIn(database)).isEmpty();
    }

    @Test
    void aStalePlanIsRefusedWhole() {
        scratch.runIn(database, "CREATE TABLE $db.b (other String) ENGINE = Log");

        assertThatThrownBy(() -> apply(plan, server))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("after the plan was made");
        assertThat(scratch.tablesIn(database)).containsExactly("b");
        assertThat(journal().read().entries()).isEmpty();
    }

    @Test
    void aMissingGrantIsFoundBeforeAnythingRuns() {
        assertThatThrownBy(() -> apply(plan, scratch.connect(TestServers.embeddedAs("reader"))))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("GRANT CREATE TABLE ON `" + database + "`.`a` TO `reader`");
    }

    @Test
    void aLostReplyIsSettledByReadingBack() {
        proxy.loseReplyTo(creating("a"));

        assertThat(apply(plan, server).status()).isEqualTo(JournalEntry.Status.DONE);
        assertThat(proxy.count(creating("a"))).isOne();
    }

    @Test
    void anAcknowledgedStepWithoutEffectIsNoSuccess() {
        proxy.swallowOnce(creating("a"));

        assertThatThrownBy(() -> apply(plan, server))
                .hasMessageContaining("had no effect")
                .hasMessageContaining("Nothing was changed");
    }

    @Test
    void aFailureMidwaySaysWhatWasDone() {
        proxy.before(creating("b"), () -> scratch.runIn(database, "CREATE TABLE $db.b (n UInt8) ENGINE = Log"));

        assertThatThrownBy(() -> apply(plan, server))
                .hasMessageContaining(
                        "Done: Create table " + database + ".a. Not done: Create table " + database + ".b.");
        assertThat(journal().read().entries().get(0).steps())
                .extracting(StepRecord::status)
                .containsExactly(StepRecord.Status.DONE, StepRecord.Status.NOT_DONE);
    }

    @Test
    void cancelStopsBetweenSteps() {
        var job = Job.unwatched();
        proxy.before(creating("a"), job::cancel);

        assertThatThrownBy(() -> new PlanRunner(journal()).apply(plan, server, job))
                .isInstanceOf(Cancelled.class)
                .hasMessageContaining("Not done: Create table " + database + ".b");
        assertThat(scratch.tablesIn(database)).doesNotContain("b");
        assertThat(journal().read().entries())
                .extracting(JournalEntry::status)
                .containsExactly(JournalEntry.Status.CANCELLED);
    }

    @Test
    void aLoadBalancerCannotHandThePlanToAnotherServer(@TempDir Path data) {
        try (Engine other = TestServers.startOwn(data);
                Server direct = TestServers.connect(other.settings())) {
            direct.session(Job.unwatched()).execute(Sql.of("CREATE DATABASE ?", Sql.name(database)));

            proxy.before(creating("a"), () -> proxy.switchTo(other.settings()));
            assertThatThrownBy(() -> apply(plan, server)).hasMessageContaining("do not all reach the same server");
            assertThatThrownBy(() -> apply(plan, server))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("made for another server");

            assertThat(statements(direct, database)).isEmpty();
        }
    }

    private String creating(String table) {
        return "CREATE TABLE `" + database + "`.`" + table + "`";
    }
}
