package dev.steward.clickhouse;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.app.Wiring;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupRequest;
import dev.steward.failure.Cancelled;
import dev.steward.job.Job;
import dev.steward.journal.Plan;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.edit.StateEdits;
import dev.steward.meltano.lock.Lock;
import dev.steward.meltano.lock.Locks;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.States;
import dev.steward.sql.Sql;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Workbench;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class RestrictedUsersTest {
    @RegisterExtension
    final Scratch scratch = Scratch.onEmbeddedEngine();

    @Test
    void aReadonlyUserIsSentNoSettings() {
        Server server = scratch.connect(TestServers.embeddedAs("readonly"));
        Session session =
                server.pinnedSession(Job.unwatched()).preferring(Map.of("flatten_nested", "0", "no_such_setting", "1"));

        assertThat(session.first(Sql.of("SELECT 'ok' AS v"), row -> row.string("v")))
                .contains("ok");
        assertThatThrownBy(server::requireWritable).hasMessageContaining("User readonly is read-only");
    }

    @Test
    void aLimitOrFinalInTheProfileIsOverridden() {
        StateTables tables = scratch.meltano();
        scratch.run(
                "INSERT INTO ? SETTINGS optimize_on_insert = 0 VALUES ('id', 'a', now()), ('id', 'b', now())",
                tables.locks());

        assertThat(new Locks(scratch.connect(TestServers.embeddedAs("skewed")).session(Job.unwatched()), tables).list())
                .extracting(Lock::lockId)
                .containsExactly("a", "b");
    }

    @Test
    void aLimitThatCannotBeOverriddenIsRefused() {
        assertThatThrownBy(() -> scratch.connect(TestServers.embeddedAs("stuck_limit")))
                .hasMessageContaining("setting limit");
    }

    @Test
    void aFinalThatCannotBeOverriddenIsMentioned() {
        assertThat(scratch.connect(TestServers.embeddedAs("stuck_final")).caveats())
                .singleElement()
                .asString()
                .contains("setting final");
    }

    @Test
    void aMissingGrantComesWithTheStatementThatMendsIt() {
        StateTables tables = scratch.meltano();
        Session session = scratch.connect(TestServers.embeddedAs("stranger")).session(Job.unwatched());

        assertThatThrownBy(() -> new States(session, tables).list())
                .hasMessageContaining("User stranger lacks a grant")
                .hasMessageContaining("GRANT SELECT")
                .hasMessageContaining(tables.states() + " TO `stranger`");
    }

    @Test
    void theDocumentedGrantsSufficeToEditAndToNothingMore(@TempDir Path home) {
        var tables = new StateTables("steward_granted", "state");
        tables.definitions().forEach(scratch.session()::execute);
        Server editor = scratch.connect(TestServers.embeddedAs("editor"));
        Workbench workbench = Wiring.workbench(TestServers.environment(home), Clock.systemUTC());
        Job job = Job.unwatched();
        scratch.state(tables, "a", "{\"singer_state\": {}}", null);

        workbench.plans().apply(new StateEdits(editor, tables, workbench.history(), job).move("a", "b"), editor, job);

        assertThat(scratch.states(tables)).extracting(State::stateId).containsExactly("b");
        assertThat(workbench
                        .backups()
                        .make(
                                editor,
                                new BackupRequest(
                                        Repository.inFolder(home.resolve("backups")), "", List.of(tables.schema())),
                                job)
                        .warnings())
                .anyMatch(warning -> warning.contains("GRANT SHOW ON `steward_granted`.*"));
        Server reader = scratch.connect(TestServers.embeddedAs("reader"));
        Plan plan = new StateEdits(reader, tables, workbench.history(), job).copy("b", "c");
        assertThatThrownBy(() -> workbench.plans().check(plan, reader, job)).hasMessageContaining("GRANT INSERT ON");
    }

    @Test
    void cancelWorksForAUserWhoMayNotKillQueries() {
        var job = Job.unwatched();
        Session session = scratch.connect(TestServers.embeddedAs("stranger")).session(job);
        CompletableFuture<Void> query =
                CompletableFuture.runAsync(() -> session.list(SessionTest.endless(""), row -> true));
        eventually().until(() -> !queriesOfStranger().isEmpty());

        job.cancel();

        assertThatThrownBy(query::join).hasCauseInstanceOf(Cancelled.class);
        eventually().until(() -> queriesOfStranger().isEmpty());
    }

    private List<String> queriesOfStranger() {
        return scratch.column("SELECT query AS v FROM system.processes WHERE user = 'stranger'");
    }
}
