package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.sql.Sql;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** To an HTTP client, headers that are cut off look like whole ones before an empty body. */
class CutHeadersTest {
    @RegisterExtension
    final Scratch scratch = Scratch.onEmbeddedEngine();

    @Test
    void noCutOfAReplyPassesForAnEmptyResult() throws IOException {
        ConnectionSettings engine = TestServers.embedded();
        try (var gate = new Gate(engine::port, fault -> "")) {
            Session session = scratch.connect(new ConnectionSettings(
                            "127.0.0.1", gate.port(), false, engine.user(), engine.password(), "default"))
                    .session(Job.unwatched());
            assertThat(session.list(Sql.of("SELECT 1 WHERE 0"), row -> true)).isEmpty();
            assertThat(session.copyOut(
                            List.of("number"), Sql.of("numbers(0)"), OutputStream.nullOutputStream(), rows -> {}))
                    .isZero();

            var listed = new ArrayList<Long>();
            var copied = new ArrayList<Long>();
            for (int seed = 0; seed < 100; seed++) {
                gate.arm(new Trap(Fault.CUT_REPLY, 0, seed * 7919L));
                listed.add(resultOf(() -> session.list(Sql.of("SELECT number FROM numbers(3)"), row -> true)
                        .size()));
                gate.arm(new Trap(Fault.CUT_REPLY, 0, seed * 7919L));
                copied.add(resultOf(() -> session.copyOut(
                        List.of("number"), Sql.of("numbers(3)"), OutputStream.nullOutputStream(), rows -> {})));
            }

            assertThat(listed)
                    .containsNull()
                    .allSatisfy(count -> assertThat(count).isIn(3L, null));
            assertThat(copied)
                    .containsNull()
                    .allSatisfy(count -> assertThat(count).isIn(3L, null));
        }
    }

    private interface Count {
        long get() throws IOException;
    }

    /** Null if it failed, as it may. */
    private static Long resultOf(Count count) throws IOException {
        try {
            return count.get();
        } catch (ServerFailure noticed) {
            return null;
        }
    }
}
