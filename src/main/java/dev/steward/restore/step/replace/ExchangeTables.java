package dev.steward.restore.step.replace;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ReplacementFacts;
import dev.steward.journal.facts.RowFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.LiveRowsSnapshot;
import dev.steward.restore.step.RunningInserts;
import dev.steward.restore.step.StatementsStep;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.ObjectId;
import dev.steward.schema.References;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.FoundTable;
import dev.steward.table.MergePause;
import dev.steward.table.SwapNames;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Exchanges a live table with the staged one. Afterwards the name aside holds the user's data, so only UUIDs tell the two apart. */
final class ExchangeTables implements StatementsStep {

    private final Replacement replacement;
    private final SwapNames names;
    private final @Nullable ReplacementPreconditions expected;
    private final MergePause pause;
    private volatile LiveRowsSnapshot.@Nullable Signature restored;
    private volatile String remark = "";
    private volatile boolean acknowledged;
    private volatile Instant sentAt = Instant.EPOCH;

    /** There are no preconditions where the tables have been exchanged already. */
    ExchangeTables(Replacement replacement, @Nullable ReplacementPreconditions expected, MergePause pause) {
        this.replacement = replacement;
        this.names = replacement.names();
        this.expected = expected;
        this.pause = pause;
    }

    /** Empty where an insert fires no view. */
    Optional<Step> checkingViews() {
        return Optional.<Step>of(new CheckViews(names.name(), () -> sentAt))
                .filter(any -> expected != null && expected.feedsViews());
    }

    @Override
    public String description() {
        return (expected == null ? "Complete the swap of " : "Swap ") + names.name() + " with " + names.aside();
    }

    @Override
    public Optional<String> displaces() {
        return Optional.of(names.name().table());
    }

    @Override
    public boolean isPointOfNoReturn() {
        return true;
    }

    @Override
    public List<Sql> statements() {
        var statements = new ArrayList<>(expected == null ? List.<Sql>of() : List.of(exchanging()));
        statements.addAll(replacement.outgoing().removingTtls(names.aside(), names.cluster()));
        statements.addAll(replacement.incoming().returningTtls(names.name(), names.cluster()));
        return statements;
    }

    @Override
    public StepFacts facts() {
        return new RowFacts.Swap(replacement.facts(replacement.incoming(), null), RowFacts.LateRows.CARRIED, "");
    }

    @Override
    public void check(Session session) {
        names.requireGrants(session);
        if (expected != null) {
            expected.check(replacement, session);
        } else if (!replacement.hasBegun(session)) {
            throw StatementsStep.stale(names.name());
        }
    }

    @Override
    public void apply(Session session) {
        Session uninterruptible = StatementsStep.uninterruptible(session);
        if (expected != null) {
            if (!replacement.incoming().is(FoundTable.at(names.aside(), session))) {
                throw new Failure(
                        names.aside() + " is no longer the table that was built.",
                        "Undo this restore, and run it again.");
            }
            expected.readers().forEach(reader -> requireWorking(reader, session));
            if (replacement.liveRows() != ReplacementFacts.LiveRows.NONE) {
                restored =
                        LiveRowsSnapshot.Signature.of(FoundTable.required(names.aside(), session), List.of(), session);
            }
            remark = expected.requireLateRowsSeparable(replacement, pause, session);
            RunningInserts.flushQueue(session);
            sentAt = expected.feedsViews() ? session.now() : sentAt;
            uninterruptible.execute(exchanging());
            acknowledged = true;
        }
        if (hasHappened(uninterruptible)) {
            settle(uninterruptible);
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        if (!hasHappened(session)) {
            return Optional.empty();
        }
        FoundTable live = FoundTable.required(names.name(), session);

        // In a Replicated database the server has chosen the UUID.
        DeactivationState incoming = replacement.incoming().withUuid(live.uuid());
        Definition old = FoundTable.required(names.aside(), session).definition();
        boolean settled =
                !incoming.lackedBy(live).hasTtls() && !DeactivationState.of(old).hasTtls();
        var rest =
                new Failure(names.name() + " was swapped, but its TTL could not be moved.", Replacement.FINISH_OR_UNDO);
        var facts = new RowFacts.Swap(replacement.facts(incoming, restored), RowFacts.LateRows.CARRIED, "");
        return Optional.of(new Effect(facts, remark, settled ? null : rest));
    }

    private boolean hasHappened(Session session) {
        return replacement.outgoing().uuid() == null ? acknowledged : replacement.hasBegun(session);
    }

    /** The old table's parts stay as they are until the later rows have been read from them. */
    private void settle(Session session) {
        FoundTable old = FoundTable.required(names.aside(), session);
        if (old.attached()) {
            CarryLateRows.holdMerges(old, replacement, session);
            DeactivationState.of(old.definition())
                    .removingTtls(names.aside(), names.cluster())
                    .forEach(session::execute);
        }
        pause.release(names.name(), session);
        replacement
                .incoming()
                .lackedBy(FoundTable.required(names.name(), session))
                .returningTtls(names.name(), names.cluster())
                .forEach(session::execute);
    }

    private Sql exchanging() {
        TableName live = names.name();
        TableName aside = names.aside();
        if (replacement.outgoing().uuid() != null) {
            return Sql.of("EXCHANGE TABLES ? AND ??", live, aside, names.cluster());
        }
        var between = new TableName(aside.database(), aside.table() + "_tmp");
        return Sql.of(
                "RENAME TABLE ? TO ?, ? TO ?, ? TO ??", live, between, aside, live, between, aside, names.cluster());
    }

    /** Fails only if the view's query works on the live table and does not work on the restored one. */
    private void requireWorking(LiveObject reader, Session session) {
        Definition moved = new References(ObjectId.of(reader.name()), reader.definition(), ObjectId::isTable)
                .renamed(id -> id.equals(ObjectId.of(names.name())) ? ObjectId.of(names.aside()) : id);
        Optional<ServerFailure> broken = faultOf(moved, session);
        if (broken.isPresent() && faultOf(reader.definition(), session).isEmpty()) {
            throw new Failure(
                    reader.name() + " would not work with the restored " + names.name()
                            + ", so the live table was not replaced.",
                    Remedy.of("Restore that view too, or accept that it stops working.", Action.ACCEPT_LOSS),
                    broken.orElseThrow().detail());
        }
    }

    private static Optional<ServerFailure> faultOf(Definition view, Session session) {
        String query = view.clause("AS");
        Sql describing = Sql.of("DESCRIBE (?)", Sql.foreign(query));
        return query.isEmpty() ? Optional.empty() : ServerFailure.rejectionOf(() -> session.exists(describing));
    }
}
