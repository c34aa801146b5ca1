package dev.steward.meltano.lock;

import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Session;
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

/** Puts cleared locks back with their original times. */
record ReturnLocks(StateTables tables, List<Lock> locks) implements Step {

    @Override
    public String description() {
        return "Put back " + Amounts.count(locks.size(), "lock");
    }

    @Override
    public Sql sql() {
        return Sql.of(
                "INSERT INTO ? (state_id, lock_id, locked_at) VALUES\n    ?", tables.locks(), LockRows.tuples(locks));
    }

    @Override
    public StepFacts facts() {
        return new MeltanoFacts.ReturnLocks(tables.schema(), tables.table(), LockRows.toFacts(locks));
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("INSERT ON ?", tables.locks()));
    }

    @Override
    public void apply(Session session) {
        session.preferring(StateTables.WRITE_SETTINGS).execute(sql());
    }

    /** Checks only the state IDs, because the table may keep only the newest of several rows for one ID. */
    @Override
    public Optional<Effect> readBack(Session session) {
        Set<String> locked =
                new Locks(session, tables).list().stream().map(Lock::stateId).collect(toSet());
        return Effect.asPlannedIf(locks.stream().map(Lock::stateId).allMatch(locked::contains));
    }
}
