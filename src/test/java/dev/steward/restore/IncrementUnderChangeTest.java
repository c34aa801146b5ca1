package dev.steward.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.Slice;
import dev.steward.backup.BackupDeletion;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.InterruptedBackup;
import dev.steward.failure.Cancelled;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.rows.PendingMutation;
import dev.steward.storage.Content;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The slices of a partition are read by several queries, and must still show one moment. */
class IncrementUnderChangeTest extends IncrementCase {
    private static final String UPDATE = "ALTER TABLE $db.t UPDATE amount = %s WHERE 1 SETTINGS mutations_sync = 1";

    private void create(String engine) {
        run(
                "CREATE TABLE $db.t (id UInt64, amount Int64, text String) ENGINE = " + engine + " ORDER BY id",
                "INSERT INTO $db.t SELECT number * 10, 0, hex(sipHash128(number)) FROM numbers(4000)");
    }

    /** Before each query that reads rows, and one statement at a time. */
    private void keepInserting(LongFunction<String> values) {
        var inserts = new AtomicLong();
        for (String query : List.of(FETCH, "steward_slice")) {
            proxy.before(query, () -> {
                synchronized (inserts) {
                    run("INSERT INTO $db.t VALUES " + values.apply(inserts.incrementAndGet()));
                }
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"MergeTree", "ReplacingMergeTree"})
    void steadyAppendsLeaveTheOlderSlicesReusable(String engine) {
        create(engine);
        keepInserting(n -> "(" + (1_000_000 + n) + ", " + n + ", '')");

        increment();
        assertThat(newShare(increment())).isLessThan(0.2);

        restoreCopy();
        assertThat(value(
                        "SELECT countIf(amount = 0), countIf(amount > 0) = max(amount), max(amount) > 0 FROM $db.copy"))
                .isEqualTo("(4000,1,1)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"MergeTree", "ReplacingMergeTree"})
    void anInsertIntoSeveralSlicesIsSavedWholeOrNotAtAll(String engine) {
        create(engine);
        keepInserting(
                n -> "(%d, %d, ''), (%d, %d, '')".formatted(n * 7_770 % 40_000 + 1, n, n * 3_330 % 40_000 + 2, -n));

        for (int run = 0; run < 2; run++) {
            increment();

            restoreCopy();
            assertThat(
                            value(
                                    "SELECT countIf(amount = 0), sum(amount), countIf(amount > 0) = max(amount), max(amount) > 0 FROM $db.copy"))
                    .isEqualTo("(4000,0,1,1)");
        }
    }

    @Test
    void aMutationBetweenTwoSlicesIsSavedInAllOfThem() {
        create("MergeTree");
        once(5, FETCH, UPDATE.formatted(1));

        increment();

        assertThat(files()).allMatch(slice -> slice.proof() != null);
        assertRestores();
    }

    @Test
    void aMutationThatIsTakenBackLeavesNoSliceWithItsValues() {
        create("MergeTree");
        var fetches = new AtomicInteger();
        var turn = new Semaphore(1);
        proxy.before(FETCH, () -> {
            turn.acquireUninterruptibly();
            if (fetches.incrementAndGet() == 2) {
                run(UPDATE.formatted(1));
            }
        });
        proxy.after(FETCH, () -> {
            if (fetches.get() == 2) {
                run(UPDATE.formatted(0));
            }
            turn.release();
        });

        increment();

        assertRestores();
    }

    @Test
    void aMutationThatBecomesPendingMeanwhileIsRecorded() {
        create("MergeTree");
        once(
                2,
                FETCH,
                "SYSTEM STOP MERGES $db.t",
                "ALTER TABLE $db.t DELETE WHERE id < 100 SETTINGS mutations_sync = 0");

        increment();

        assertThat(saved("t").pending())
                .singleElement()
                .extracting(PendingMutation::rows)
                .isEqualTo(10L);
        assertThat(new FolderStorage(folder.resolve("backups")).keys("steward.shared"))
                .isEmpty();
    }

    @Test
    void anInterruptedPartitionIsResumedFromItsFinishedSlices() {
        create("MergeTree");
        var job = Job.unwatched();
        var fetches = new AtomicInteger();
        proxy.before(FETCH, () -> {
            if (fetches.incrementAndGet() == 7) {
                job.cancel();
            }
        });
        assertThatThrownBy(() -> new BackupMaker(Clock.systemUTC(), SMALL)
                        .make(scratch.connect(proxy.settings()), request(repository(), "b"), job))
                .isInstanceOf(Cancelled.class);
        List<String> written = new FolderStorage(folder.resolve("backups")).keys("steward.shared");
        assertThatThrownBy(() -> make(request(repository(), "b").incrementally(false), SMALL, server))
                .hasMessageContaining("an unfinished backup that is incremental");
        run("INSERT INTO $db.t VALUES (1, 1, 'late')");

        make(InterruptedBackup.requestFor(repository().info("b"), repository()), SMALL, server);

        assertThat(files()).filteredOn(slice -> written.contains(slice.key())).hasSizeGreaterThan(2);
        assertRestores();
    }

    @Test
    void aReservationThatAFinishedBackupCouldNotRemoveKeepsNoSlice() {
        create("MergeTree");
        increment();
        run(UPDATE.formatted(1));
        var storage = new FolderStorage(folder.resolve("backups"));
        Path reservation = folder.resolve("backups/b2/unfinished/reservation.json");
        var reserved = new AtomicReference<String>();
        proxy.before(FETCH, () -> reserved.set(LocalFiles.readText(reservation).orElseThrow()));
        increment();
        LocalFiles.write(reservation, Content.of(reserved.get()));

        new BackupDeletion(repository(), List.of(repository().info("b1")))
                .apply(new Journal(folder.resolve("journal"), Clock.systemUTC()), Job.unwatched());

        assertThat(storage.keys("steward.shared"))
                .containsExactlyInAnyOrderElementsOf(
                        files().stream().map(Slice::key).toList());
        assertRestores();
    }
}
