package dev.steward.faults;

import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.sql.Sql;
import dev.steward.testing.Writer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The clients that write to the shop's table during each command, and the ledger of their inserts. One inserts rows that equal
 * saved and live ones, and the other takes half a second over one insert. They begin once the restore has begun.
 */
final class Writers {
    /** The first equals a saved row, and the others equal newer rows. */
    static final List<Long> USUAL = List.of(4L, 1000L, 1001L);

    private static final List<Long> SLOW = List.of(2000L, 2001L, 2002L);

    private final List<Long> acknowledged = new CopyOnWriteArrayList<>();

    /** Only when the server is killed. Such an insert may have been stored or not. */
    private final List<Long> failed = new CopyOnWriteArrayList<>();

    private final List<Long> values;
    private Writer steady;
    private CompletableFuture<Void> slow;

    Writers(List<Long> values) {
        this.values = values;
    }

    synchronized void start(Server server) {
        if (steady == null) {
            steady =
                    new Writer(server, "INSERT INTO shop.t (n) VALUES (?)", n -> values.get((int) (n % values.size())));
            slow = Parallel.inBackground(
                    () -> server.session(Job.unwatched())
                            .execute(
                                    Sql.of(
                                            "INSERT INTO shop.t (n) SELECT 2000 + number + sleepEachRow(0.2) FROM numbers(3) SETTINGS max_block_size = 1")));
            steady.await(2);
        }
    }

    /** See {@link Writer#hold}. Returns what lets them go on. */
    synchronized Runnable hold() {
        Writer held = steady;
        if (held == null) {
            return () -> {};
        }
        held.hold();
        return held::resume;
    }

    synchronized void stop() {
        if (steady != null) {
            steady.close();
            acknowledged.addAll(steady.acknowledged());
            failed.addAll(steady.failedValues());
            (slow.handle((done, failure) -> failure == null).join() ? acknowledged : failed).addAll(SLOW);
            steady = null;
        }
    }

    List<Long> acknowledged() {
        return List.copyOf(acknowledged);
    }

    List<Long> failed() {
        return List.copyOf(failed);
    }
}
