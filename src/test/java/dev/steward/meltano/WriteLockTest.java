package dev.steward.meltano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.Cancelled;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Plan;
import dev.steward.meltano.lock.Lock;
import dev.steward.meltano.lock.LockClients;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WriteLockTest extends EditCase {
    @Test
    void aBlockingLockIsNamedAtOnceAndAStaleOneIgnored() {
        scratch.lock(tables, "blocked", "orphan", 100);
        scratch.lock(tables, "free", "old", 600);
        Plan blocked = edits().set("blocked", object(at(1)));

        assertThat(notesOf(blocked)).contains("A lock blocks blocked");
        assertThatThrownBy(() -> apply(blocked)).isInstanceOf(Refusal.class);
        apply(edits().set("free", object(at(1))));

        assertThat(stored()).containsExactly(state("free", 1));
        assertThat(locks()).extracting(Lock::lockId).contains("orphan").noneMatch(id -> id.contains("steward"));
    }

    @Test
    void cancellingWhileTheLockSettlesLeavesNone() throws IOException {
        try (var proxy = new FaultyProxy(TestServers.main())) {
            use(scratch.connect(proxy.settings()));
            Plan plan = edits().set("a", object(at(1)));
            Job job = Job.unwatched();
            var seen = new CompletableFuture<List<Lock>>();
            proxy.before("SELECT DISTINCT state_id", () -> {
                List<Lock> now = locks();
                if (!now.isEmpty()) {
                    seen.complete(now);
                    job.cancel();
                }
            });

            assertThatThrownBy(() -> workbench.plans().apply(plan, connection.server(), job))
                    .isInstanceOf(Cancelled.class);
            assertThat(new LockClients(scratch.session(), tables).of(seen.join().get(0)))
                    .isEqualTo("Steward, run by " + System.getProperty("user.name"));
        }
        assertThat(locks()).isEmpty();
        assertThat(stored()).isEmpty();
    }

    @Test
    void aReleaseThatLeavesItsRowIsRepeated() throws IOException {
        try (var proxy = new FaultyProxy(TestServers.main())) {
            use(scratch.connect(proxy.settings()));
            proxy.before("completed_state, partial_state) VALUES", () -> proxy.swallowOnce("DELETE FROM"));
            apply(edits().set("a", object(at(1))));
        }
        assertThat(locks()).isEmpty();
    }
}
