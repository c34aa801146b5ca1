package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.ServerFailure;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A client that tries an insert into the dropped shop after each of Steward's requests. */
final class RetryingClient {
    private final List<Long> acknowledged = new CopyOnWriteArrayList<>();

    /** When the server is killed, an insert may have been stored or not. */
    private final List<Long> open = new CopyOnWriteArrayList<>();

    void start(Rig rig) {
        acknowledged.clear();
        open.clear();
        rig.first.writeAfterEachRequest(() -> insert(rig));
    }

    synchronized void check(Rig rig, boolean reportedSuccess) {
        if (!reportedSuccess && !Shop.has("t", rig.first)) {
            return;
        }
        assertThat(rig.numbers("SELECT n FROM shop.t").stream().filter(n -> !open.contains(n)))
                .isEqualTo(Ledger.together(Shop.NUMBERS, acknowledged));
        // If the view itself has failed, the table comes back without it, and the exit code says so.
        if (reportedSuccess || Shop.has("counting", rig.first)) {
            assertThat(rig.numbers("SELECT sum(rows) - 600 AS n FROM shop.seen").get(0))
                    .as("inserts that the view has processed")
                    .isBetween((long) acknowledged.size(), (long) acknowledged.size() + open.size());
        }
    }

    private synchronized void insert(Rig rig) {
        long value = 1000L + acknowledged.size() + open.size();
        try {
            rig.run("INSERT INTO shop.t (n) VALUES (" + value + ")");
            acknowledged.add(value);
        } catch (ServerFailure failure) {
            if (!ServerFailure.is(failure, ServerFailure.Kind.UNKNOWN_TABLE, ServerFailure.Kind.UNKNOWN_DATABASE)) {
                open.add(value);
            }
        }
    }
}
