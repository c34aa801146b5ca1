package dev.steward.restore.step;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.journal.Guard;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.table.MergePause;
import java.util.HashSet;
import java.util.Set;

/** Holds the live tables that a plan changes: it locks them, and pauses the merges of those whose snapshots are to be taken. */
public final class LiveGuard implements Guard {
    private final Set<TableName> locked = new HashSet<>();
    private final Set<TableName> pausedAtOnce = new HashSet<>();
    private final MergePause pause = new MergePause();

    public void lock(TableName table) {
        locked.add(table);
    }

    /** Whether merges can be paused is found out while planning, so that no time passes between the confirmation and the pause. */
    public void pauseAtOnce(TableName table, Session planning) {
        if (MergePause.isPossible(table, planning)) {
            MergePause.requireNoMutation(table, planning);
            pausedAtOnce.add(table);
        }
    }

    public MergePause pause() {
        return pause;
    }

    @Override
    public Runnable acquire(Session session, Job job) {
        var lock = new TableLock();
        Session uninterruptible = session.uncancellable();
        Runnable release = () -> {
            releaseQuietly(() -> pause.releaseAll(uninterruptible));
            releaseQuietly(() -> lock.release(uninterruptible));
        };
        try {
            pause.start(pausedAtOnce, session);
            if (!locked.isEmpty()) {
                var database = new WorkDatabase(OnCluster.NONE);
                database.check(session);
                session.execute(database.sql());
                lock.acquire(locked, session);
            }
        } catch (Failure failure) {
            release.run();
            throw failure;
        }
        return release;
    }

    private static void releaseQuietly(Runnable release) {
        try {
            release.run();
        } catch (ServerFailure failure) {
            // A pause ends by itself, and the next plan from this machine removes the lock.
        }
    }
}
