package dev.steward.meltano;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Plan;
import dev.steward.meltano.lock.Lock;
import dev.steward.meltano.lock.LockClearing;
import dev.steward.profile.ConnectionSettings;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.StewardProcess;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UndoTest extends EditCase {
    @Test
    void repeatedUndoGoesFurtherBackAndCanItselfBeUndone() {
        given("a", 1);
        apply(edits().set("a", object(at(2))));
        apply(edits().move("a", "b"));

        apply(undo(false));
        assertThat(stored()).containsExactly(state("a", 2));
        JournalEntry last = apply(undo(false));
        assertThat(stored()).containsExactly(state("a", 1));
        assertThatThrownBy(() -> undo(false)).hasMessageContaining("left to undo");

        apply(workbench.undo().plan(last.id(), false, scratch.server(), Job.unwatched()));
        assertThat(stored()).containsExactly(state("a", 2));
    }

    @Test
    void whatWasWrittenSinceIsShownAndNeedsForce() {
        given("a", 1);
        apply(edits().set("a", object(at(2))));
        given("a", 3);

        assertThatThrownBy(() -> undo(false))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("a changed again after this journal entry");
        Plan forced = undo(true);
        assertThat(forced.changes().get(0).diff().get()).containsPattern("- +\"offset\": 3");
        apply(forced);

        assertThat(stored()).containsExactly(state("a", 1));
        assertThat(connection
                        .versions(workbench.history(), "a", Job.unwatched())
                        .versions())
                .extracting(version -> version.row().state())
                .contains(state("a", 3));
    }

    @Test
    void aClearedLockComesBackAsOldAsItWouldBe() {
        scratch.lock(tables, "a", "orphan", 100);
        Lock.Key original = locks().get(0).key();
        apply(LockClearing.plan(scratch.server(), tables, lock -> true, false, Job.unwatched()));

        apply(undo(false));

        assertThat(locks()).extracting(Lock::key).containsExactly(original);
    }

    @Test
    void aMoveThatWasKilledHalfwayIsListedAndUndone() throws IOException {
        given("a", 1);
        try (var proxy = new FaultyProxy(TestServers.main())) {
            proxy.hold("WHERE state_id IN (\n");
            try (StewardProcess steward = start(proxy.settings(), "move", "a", "b")) {
                eventually().until(() -> proxy.count("WHERE state_id IN (\n") > 0);
                assertThatThrownBy(() -> undo(false)).hasMessageContaining("still running");
                steward.handle().destroyForcibly();
                steward.exitCode();
            }
            assertThat(stored()).containsExactly(state("a", 1), state("b", 1));
            assertThat(workbench.journal().read().entries())
                    .extracting(JournalEntry::status)
                    .containsExactly(JournalEntry.Status.UNFINISHED);

            apply(LockClearing.plan(scratch.server(), tables, lock -> true, true, Job.unwatched()));
            apply(undo(false));
            assertThat(stored()).containsExactly(state("a", 1));
        }
    }

    @Test
    void twoProcessesShareOneJournal() throws IOException {
        given("a", 1);
        given("b", 2);
        try (StewardProcess one = start(TestServers.main(), "clear", "a");
                StewardProcess other = start(TestServers.main(), "clear", "b")) {
            assertThat(List.of(one.exitCode(), other.exitCode()))
                    .as(one.err() + other.err())
                    .containsOnly(0);
        }
        assertThat(stored()).isEmpty();

        apply(undo(false));
        apply(undo(false));

        assertThat(stored()).containsExactly(state("a", 1), state("b", 2));
    }

    private StewardProcess start(ConnectionSettings server, String... command) throws IOException {
        var environment = new HashMap<>(TestServers.environment(home));
        environment.put("STEWARD_PASSWORD", server.password().reveal());
        return new StewardProcess(
                home,
                environment,
                Stream.concat(
                                Stream.of(
                                        "--uri",
                                        TestServers.uriOf(server),
                                        "--state-schema",
                                        tables.schema(),
                                        "--yes",
                                        "state"),
                                Stream.of(command))
                        .toArray(String[]::new));
    }
}
