package dev.steward.meltano.edit;

import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.MeltanoFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.history.StateHistory;
import dev.steward.meltano.history.StateSource;
import dev.steward.meltano.state.States;
import dev.steward.meltano.state.StoredState;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes and deletes any number of states. The old and the new contents are saved in the history first. */
final class WriteStates implements Step {

    /** When deletes run concurrently, ClickHouse can report success and leave the row. */
    private static final int DELETE_ATTEMPTS = 3;

    private final UUID id = UUID.randomUUID();
    private final String title;
    private final StateSource source;
    private final StateHistory history;
    private final List<StateChange> changes;
    private final Instant plannedAt;
    private final List<Sql> futureRowDeletions;
    private final List<Sql> inserts;
    private final List<Sql> deletions;

    WriteStates(String title, StateSource source, StateHistory history, List<StateChange> changes, Instant now) {
        this.title = title;
        this.source = source;
        this.history = history;
        this.changes = changes;
        this.plannedAt = now;
        TableName table = source.tables().states();
        futureRowDeletions = StateStatements.futureRowDeletions(table, changes, now);
        inserts = StateStatements.inserts(table, changes);
        deletions = StateStatements.deletions(table, changes);
    }

    @Override
    public String description() {
        String verb = deletions.isEmpty() ? "Write " : inserts.isEmpty() ? "Delete " : "Write and delete ";
        return verb + (changes.size() == 1 ? changes.get(0).stateId() : Amounts.count(changes.size(), "state"));
    }

    @Override
    public Sql sql() {
        return Sql.join(
                ";\n",
                Stream.of(futureRowDeletions, inserts, deletions)
                        .flatMap(List::stream)
                        .toList());
    }

    @Override
    public StepFacts facts() {
        return new MeltanoFacts.WriteStates(
                source.tables().schema(), source.tables().table(), id);
    }

    @Override
    public void keepForUndo() {
        history.keepChange(source, id, title, each(StateChange::before), each(StateChange::after));
    }

    @Override
    public void check(Session session) {
        TableName table = source.tables().states();
        if (!inserts.isEmpty()) {
            session.requireGrant(Sql.of("INSERT ON ?", table));
        }
        if (!futureRowDeletions.isEmpty() || !deletions.isEmpty()) {
            session.requireGrant(Sql.of("ALTER DELETE ON ?", table));
        }
        List<String> moved = idsWhere(session, changes, (change, row) -> !Objects.equals(row, change.before()));
        if (!moved.isEmpty()) {
            throw changedSinceShown(moved);
        }
    }

    @Override
    public void apply(Session reading) {
        Session session = reading.preferring(StateTables.WRITE_SETTINGS);
        delete(
                session,
                futureRowDeletions,
                change -> change.replacesFutureRow(plannedAt),
                (change, row) -> Objects.equals(row, change.before()));
        inserts.forEach(session::execute);
        if (!deletions.isEmpty()) {
            // A move deletes its source only after reading the target back, because an acknowledged write can have no
            // effect.
            List<StateChange> writes =
                    changes.stream().filter(change -> change.after() != null).toList();
            if (idsWhere(session, writes, (change, row) -> !change.isDoneIn(row))
                    .isEmpty()) {
                delete(session, deletions, change -> change.after() == null, (change, row) -> row != null);
            }
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        Map<String, StoredState> rows = rowsOf(session, changes);
        if (changes.stream().allMatch(change -> Objects.equals(rows.get(change.stateId()), change.before()))) {
            return Optional.empty();
        }
        List<String> wrong = StateChange.idsOf(changes, change -> !change.isDoneIn(rows.get(change.stateId())));
        var shortfall = new Failure(
                "After the change, these states are not as planned: " + Amounts.some(wrong) + ".",
                "Another program may be writing them without taking the lock. Check these states, then repeat the change or undo it.");
        return Optional.of(Effect.lacking(wrong.isEmpty() ? null : shortfall));
    }

    static Refusal changedSinceShown(List<String> ids) {
        return new StateChangedMeanwhile(
                Amounts.some(ids) + " changed on the server after it was shown.",
                "Nothing was changed. A run may be under way: pause the pipeline, look at the state again, and repeat the change.");
    }

    private <T> List<T> each(Function<StateChange, @Nullable T> side) {
        return changes.stream().map(side).filter(Objects::nonNull).toList();
    }

    private void delete(Session session, List<Sql> statements, Predicate<StateChange> concerned, RowTest isLeft) {
        List<StateChange> targets = changes.stream().filter(concerned).toList();
        int attempts = 0;
        do {
            statements.forEach(session::execute);
        } while (++attempts < DELETE_ATTEMPTS
                && !idsWhere(session, targets, isLeft).isEmpty());
    }

    private List<String> idsWhere(Session session, List<StateChange> some, RowTest test) {
        Map<String, StoredState> rows = rowsOf(session, some);
        return StateChange.idsOf(some, change -> test.holds(change, rows.get(change.stateId())));
    }

    private Map<String, StoredState> rowsOf(Session session, List<StateChange> some) {
        Set<String> ids = some.stream().map(StateChange::stateId).collect(toSet());
        return ids.isEmpty()
                ? Map.of()
                : new States(session, source.tables()).read(ids).requireAll();
    }

    private interface RowTest {
        boolean holds(StateChange change, @Nullable StoredState row);
    }
}
