package dev.steward.meltano;

import static dev.steward.testing.Remedies.offering;
import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.steward.clickhouse.Server;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Plan;
import dev.steward.journal.PlanRunner;
import dev.steward.journal.facts.MeltanoFacts;
import dev.steward.meltano.lock.Lock;
import dev.steward.meltano.lock.LockClearing;
import dev.steward.meltano.lock.LockClients;
import dev.steward.meltano.lock.LockStatus;
import dev.steward.meltano.lock.Locks;
import dev.steward.profile.ConnectionSettings;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocksTest {
    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"-1, BLOCKING", "0, ACTIVE", "29, ACTIVE", "30, BLOCKING", "300, BLOCKING", "301, STALE"})
    void statusFollowsAge(long seconds, LockStatus status) {
        assertThat(LockStatus.at(Duration.ofSeconds(seconds))).isEqualTo(status);
    }

    @Test
    void listsEveryContenderByTheServersClock() {
        StateTables tables = scratch.meltano();
        scratch.run(
                "INSERT INTO ? SETTINGS optimize_on_insert = 0 VALUES ('a', 'z', now() - 600), ('a', 'm', now() - 100), ('b', 'f', now() + 600)",
                tables.locks());

        assertThat(locks(tables))
                .extracting(Lock::lockId, Lock::status)
                .containsExactly(
                        tuple("z", LockStatus.STALE), tuple("m", LockStatus.BLOCKING), tuple("f", LockStatus.BLOCKING));
    }

    @Test
    void clearsOnlyWhatWasShownAndRecordsIt() {
        StateTables tables = scratch.meltano();
        scratch.lock(tables, "it's\\", "orphan", 100);
        scratch.lock(tables, "other", "orphan", 100);
        Plan plan = LockClearing.plan(
                scratch.server(), tables, lock -> lock.stateId().equals("it's\\"), false, Job.unwatched());
        scratch.lock(tables, "it's\\", "newcomer", 0);

        JournalEntry entry = apply(plan, scratch.server());

        assertThat(locks(tables))
                .extracting(Lock::stateId, Lock::lockId)
                .containsExactly(tuple("it's\\", "newcomer"), tuple("other", "orphan"));
        assertThat(((MeltanoFacts.DeleteLocks) entry.steps().get(0).facts())
                        .rows()
                        .get(0)
                        .lockId())
                .isEqualTo("orphan");
    }

    @Test
    void anActiveLockNeedsForce() {
        StateTables tables = scratch.meltano();
        scratch.lock(tables, "a", "live", 0);

        assertThatThrownBy(() -> LockClearing.plan(scratch.server(), tables, lock -> true, false, Job.unwatched()))
                .isInstanceOf(Refusal.class)
                .is(offering(Action.FORCE));
        apply(LockClearing.plan(scratch.server(), tables, lock -> true, true, Job.unwatched()), scratch.server());

        assertThat(locks(tables)).isEmpty();
    }

    @Test
    void aLockRetakenUnderTheSameIdSurvives() {
        StateTables tables = scratch.meltano();
        scratch.lock(tables, "a", "same", 100);
        Plan plan = LockClearing.plan(scratch.server(), tables, lock -> true, false, Job.unwatched());
        scratch.run("TRUNCATE TABLE ?", tables.locks());
        scratch.lock(tables, "a", "same", 0);

        assertThatThrownBy(() -> apply(plan, scratch.server())).isInstanceOf(Refusal.class);
        assertThat(locks(tables)).hasSize(1);
    }

    @Test
    void aDeleteThatLeavesItsRowIsRepeated() throws IOException {
        StateTables tables = scratch.meltano();
        scratch.lock(tables, "a", "orphan", 100);
        try (var proxy = new FaultyProxy(TestServers.main())) {
            Server server = scratch.connect(proxy.settings());
            proxy.swallowOnce("DELETE FROM");

            apply(LockClearing.plan(server, tables, lock -> true, false, Job.unwatched()), server);

            assertThat(proxy.count("DELETE FROM")).isEqualTo(2);
        }
        assertThat(locks(tables)).isEmpty();
    }

    @Test
    void theQueryLogNamesTheClientThatAskedForTheId() throws IOException, InterruptedException {
        StateTables tables = scratch.meltano();
        ConnectionSettings server = TestServers.main();
        HttpClient meltano =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        for (String statement : List.of(
                "SELECT 1 FROM %s FINAL WHERE state_id = 'a'",
                "INSERT INTO %s (state_id, lock_id) VALUES ('a', 'l')")) {
            meltano.send(
                    HttpRequest.newBuilder(URI.create(server.url()))
                            .headers(
                                    "X-ClickHouse-User",
                                    server.user(),
                                    "X-ClickHouse-Key",
                                    server.password().reveal(),
                                    "User-Agent",
                                    "pipeline/1")
                            .POST(HttpRequest.BodyPublishers.ofString(statement.formatted(tables.locks())))
                            .build(),
                    HttpResponse.BodyHandlers.discarding());
        }

        eventually().untilAsserted(() -> {
            scratch.run("SYSTEM FLUSH LOGS");
            assertThat(new LockClients(scratch.session(), tables)
                            .of(locks(tables).get(0)))
                    .startsWith(server.user() + " from ")
                    .endsWith("using pipeline/1");
        });
    }

    private List<Lock> locks(StateTables tables) {
        return new Locks(scratch.session(), tables).list();
    }

    private JournalEntry apply(Plan plan, Server server) {
        return new PlanRunner(new Journal(folder, Clock.systemUTC())).apply(plan, server, Job.unwatched());
    }
}
