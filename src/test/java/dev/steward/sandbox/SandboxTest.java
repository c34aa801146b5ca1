package dev.steward.sandbox;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.app.Wiring;
import dev.steward.archive.Repository;
import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.meltano.lock.Lock;
import dev.steward.meltano.lock.LockStatus;
import dev.steward.meltano.state.States;
import dev.steward.restore.compare.Presence;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.Scratch;
import dev.steward.testing.StewardProcess;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SandboxTest {
    @TempDir
    Path home;

    private Workbench workbench;

    @BeforeEach
    void wire() {
        workbench = Wiring.workbench(TestServers.environment(home), Clock.systemUTC());
    }

    @AfterEach
    void close() {
        workbench.sandbox().close(Job.unwatched());
    }

    @Test
    void tellsItsStoryKeepsChangesAndCanBeReset() throws IOException {
        try (Connection connection = open()) {
            States states = connection.states(Job.unwatched());
            assertThat(states.list())
                    .hasSize(30)
                    .allMatch(state ->
                            states.get(state.stateId()).state().effective().has("singer_state"));
            assertThat(Scratch.columnOn(
                            connection.server(), "SELECT uniqExact(country) AS v FROM analytics.revenue_by_country"))
                    .containsExactly("6");
            assertThat(Presence.of(
                            Repository.inFolder(workbench.sandbox().backups()).open("last-night"),
                            connection.server().session(Job.unwatched()),
                            Job.unwatched()))
                    .containsEntry(ObjectId.of(new TableName("shop", "coupons")), Presence.MISSING)
                    .containsEntry(ObjectId.of(SampleShop.EXPENDABLE), Presence.IDENTICAL);
            connection.server().session(Job.unwatched()).execute(Sql.of("TRUNCATE TABLE meltano.state_lock"));
            workbench.sandbox().stageAccident(Job.unwatched());
        }
        workbench.sandbox().close(Job.unwatched());

        try (Connection connection = open()) {
            assertThat(connection.locks(Job.unwatched()).list())
                    .extracting(Lock::status)
                    .containsExactlyInAnyOrder(LockStatus.values());
            assertThat(hasReviews(connection)).isFalse();
        }
        Path ownBackup = Files.createDirectory(workbench.sandbox().backups().resolve("mine"));
        workbench.sandbox().reset(Job.unwatched());

        try (Connection connection = open()) {
            assertThat(hasReviews(connection)).isTrue();
            assertThat(ownBackup).exists();
        }
    }

    @Test
    void aSecondProcessJoinsButCannotReset() throws IOException {
        try (Connection connection = open()) {
            connection
                    .server()
                    .session(Job.unwatched())
                    .execute(Sql.of("INSERT INTO meltano.state (state_id) VALUES ('from-the-host')"));

            try (var guest = steward("--sandbox", "state", "list", "from-*")) {
                assertThat(guest.exitCode()).as(guest.err()).isZero();
                assertThat(guest.out()).contains("from-the-host");
            }
            try (var resetter = steward("sandbox", "reset", "--yes")) {
                assertThat(resetter.exitCode()).isEqualTo(3);
                assertThat(resetter.err()).contains("Another Steward is using the sandbox");
            }
            assertThat(connection.states(Job.unwatched()).list()).hasSize(31);
        }
    }

    @Test
    void aHostWaitsForItsGuestsAndTakesItsEngineAlongWhenKilled() throws IOException {
        try (var host = steward("--sandbox", "locks", "list")) {
            // Queued at the door while the host is still starting, so that the guest is in before the host is done.
            eventually().until(() -> host.handle().children().findAny().isPresent());
            ProcessHandle engine = host.handle().children().findAny().orElseThrow();
            try (Connection guest = open()) {
                eventually().until(() -> host.out().contains("blocking"));
                assertThat(guest.states(Job.unwatched()).list()).hasSize(30);
                assertThat(host.handle().isAlive()).isTrue();
            }

            host.handle().destroyForcibly();

            eventually().until(() -> !engine.isAlive());
            try (Connection heir = open()) {
                assertThat(heir.states(Job.unwatched()).list()).hasSize(30);
            }
        }
    }

    private Connection open() {
        return workbench.connections().connect(Destination.SANDBOX, Server.Access.READ_WRITE, Job.unwatched());
    }

    private StewardProcess steward(String... arguments) throws IOException {
        return new StewardProcess(home, TestServers.environment(home), arguments);
    }

    private static boolean hasReviews(Connection connection) {
        return new LiveSchema(connection.server().session(Job.unwatched()))
                .object(SampleShop.EXPENDABLE)
                .isPresent();
    }
}
