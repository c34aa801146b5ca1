package dev.steward.meltano.lock;

import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.MeltanoFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.meltano.StateTables;
import dev.steward.sql.Sql;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Deletes exactly the rows that were shown, so that a lock taken since then survives. */
record DeleteLocks(StateTables tables, List<Lock> locks) implements Step {

    /**
     * When deletes run concurrently, ClickHouse can report success and leave the row. Repeating the delete removes it.
     */
    private static final int ATTEMPTS = 3;

    @Override
    public String description() {
        return locks.size() == 1
                ? "Delete the lock on " + locks.get(0).stateId()
                : "Delete " + Amounts.count(locks.size(), "lock");
    }

    @Override
    public Sql sql() {
        return Sql.of(
                "DELETE FROM ?\nWHERE (state_id, lock_id, toUnixTimestamp(locked_at)) IN (\n    ?\n)",
                tables.locks(),
                LockRows.tuples(locks));
    }

    @Override
    public StepFacts facts() {
        return new MeltanoFacts.DeleteLocks(tables.schema(), tables.table(), LockRows.toFacts(locks));
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("ALTER DELETE ON ?", tables.locks()));
        if (remaining(session) < locks.size()) {
            throw new Refusal(
                    "A lock in the plan was released or taken again after the plan was made.",
                    "Nothing was changed. Look at the locks again.");
        }
    }

    @Override
    public void apply(Session session) {
        int attempts = 0;
        do {
            session.preferring(StateTables.WRITE_SETTINGS).execute(sql());
        } while (++attempts < ATTEMPTS && remaining(session) > 0);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        long left = remaining(session);
        if (left == locks.size()) {
            return Optional.empty();
        }
        var shortfall = new Failure(
                "The lock table still has " + left + " of the " + locks.size() + " locks.", "Clear them again.");
        return Optional.of(Effect.lacking(left == 0 ? null : shortfall));
    }

    private long remaining(Session session) {
        Set<Lock.Key> present =
                new Locks(session, tables).list().stream().map(Lock::key).collect(toSet());
        return locks.stream().map(Lock::key).filter(present::contains).count();
    }
}
