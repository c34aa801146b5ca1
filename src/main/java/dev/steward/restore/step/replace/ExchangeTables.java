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
import dev.steward.restore.step.Statements;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.References;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.FoundTable;
import dev.steward.table.MergePause;
import dev.steward.table.SwapNames;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Exchanges a live table with the staged one. Afterwards the name aside holds the user's data, so only UUIDs tell the two apart. */
final class ExchangeTables implements Statements {

    private final Replacement replacement;
    private final SwapNames site;
    private final @Nullable ReplacementPreconditions expected;
    private final MergePause pause;
    private volatile LiveRowsSnapshot.@Nullable Signature restored;
    private volatile String remark = "";
    private volatile boolean acknowledged;
    private volatile Instant sentAt = Instant.EPOCH;

    /** Nothing is expected where the tables have been exchanged already. */
    ExchangeTables(Replacement replacement, @Nullable ReplacementPreconditions expected, MergePause pause) {
        this.replacement = replacement;
        this.site = replacement.site();
        this.expected = expected;
        this.pause = pause;
    }

    /** Empty where an insert fires no view. */
    Optional<Step> checkingViews() {
        return Optional.<Step>of(new CheckViews(site.name(), () -> sentAt))
                .filter(any -> expected != null && expected.feedsViews());
    }

    @Override
    public String description() {
        return (expected == null ? "Complete the swap of " : "Swap ") + site.name() + " with " + site.aside();
    }

    @Override
    public Optional<String> displaces() {
        return Optional.of(site.name().table());
    }

    @Override
    public boolean isPointOfNoReturn() {
        return true;
    }

    @Override
    public List<Sql> statements() {
        return Stream.of(
                        expected == null ? List.<Sql>of() : List.of(exchanging()),
                        replacement.outgoing().removingTtls(site.aside(), site.onCluster()),
                        replacement.incoming().returningTtls(site.name(), site.onCluster()))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public StepFacts facts() {
        return new RowFacts.Swap(replacement.facts(replacement.incoming(), null), RowFacts.LateRows.CARRIED, "");
    }

    @Override
    public void check(Session session) {
        site.requireGrants(session);
        if (expected != null) {
            expected.check(replacement, session);
        } else if (!replacement.hasBegun(session)) {
            throw Statements.stale(site.name());
        }
    }

    @Override
    public void apply(Session session) {
        Session steady = Statements.steady(session);
        if (expected != null) {
            if (!replacement.incoming().is(FoundTable.at(site.aside(), session))) {
                throw new Failure(
                        site.aside() + " is no longer the table that was built.", "Undo this, and restore again.");
            }
            expected.readers().forEach(reader -> requireWorking(reader, session));
            if (replacement.liveRows() != ReplacementFacts.LiveRows.NONE) {
                restored =
                        LiveRowsSnapshot.Signature.of(FoundTable.required(site.aside(), session), List.of(), session);
            }
            remark = expected.requireSeparable(replacement, pause, session);
            RunningInserts.flushQueue(session);
            sentAt = expected.feedsViews() ? session.now() : sentAt;
            steady.execute(exchanging());
            acknowledged = true;
        }
        if (hasHappened(steady)) {
            settle(steady);
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        if (!hasHappened(session)) {
            return Optional.empty();
        }
        FoundTable live = FoundTable.required(site.name(), session);

        // In a Replicated database the server has chosen the UUID.
        DeactivationState incoming =
                replacement.incoming().withUuid(live.definition().uuid());
        boolean settled = !replacement.incoming().lackedBy(live).hasTtls()
                && !DeactivationState.of(
                                FoundTable.required(site.aside(), session).definition())
                        .hasTtls();
        return Optional.of(new Effect(
                new RowFacts.Swap(replacement.facts(incoming, restored), RowFacts.LateRows.CARRIED, ""),
                remark,
                settled
                        ? null
                        : new Failure(
                                site.name() + " was swapped, but its TTL could not be moved.",
                                Remedy.of("Finish the work, or undo it.", Action.RECOVER))));
    }

    private boolean hasHappened(Session session) {
        return replacement.outgoing().uuid() == null ? acknowledged : replacement.hasBegun(session);
    }

    /** The old table's parts stay as they are until the later rows have been read from them. */
    private void settle(Session session) {
        FoundTable old = FoundTable.required(site.aside(), session);
        if (old.attached()) {
            CarryLateRows.holdMerges(old, replacement, session);
            DeactivationState.of(old.definition())
                    .removingTtls(site.aside(), site.onCluster())
                    .forEach(session::execute);
        }
        pause.release(site.name(), session);
        replacement
                .incoming()
                .lackedBy(FoundTable.required(site.name(), session))
                .returningTtls(site.name(), site.onCluster())
                .forEach(session::execute);
    }

    private Sql exchanging() {
        var between = new TableName(site.aside().database(), site.aside().table() + "_tmp");
        return replacement.outgoing().uuid() != null
                ? Sql.of("EXCHANGE TABLES ? AND ??", site.name(), site.aside(), site.onCluster())
                : Sql.of(
                        "RENAME TABLE ? TO ?, ? TO ?, ? TO ??",
                        site.name(),
                        between,
                        site.aside(),
                        site.name(),
                        between,
                        site.aside(),
                        site.onCluster());
    }

    /** Only a query that works on the live table and not on the new one counts against it. */
    private void requireWorking(LiveObject reader, Session session) {
        Definition moved = new References(ObjectId.of(reader.name()), reader.definition(), ObjectId::isTable)
                .renamed(id -> id.equals(ObjectId.of(site.name())) ? ObjectId.of(site.aside()) : id);
        Optional<ServerFailure> broken = faultOf(moved, session);
        if (broken.isPresent() && faultOf(reader.definition(), session).isEmpty()) {
            throw new Failure(
                    reader.name() + " would not work with the restored " + site.name() + ", so the live one stays.",
                    Remedy.of("Restore that too, or accept it.", Action.ACCEPT_LOSS),
                    broken.orElseThrow().detail());
        }
    }

    private static Optional<ServerFailure> faultOf(Definition view, Session session) {
        String query = ParsedDefinition.of(view).clause("AS");
        try {
            if (!query.isEmpty()) {
                session.list(Sql.of("DESCRIBE (?)", Sql.foreign(query)), row -> true);
            }
            return Optional.empty();
        } catch (ServerFailure failure) {
            if (failure.isOfConnection()) {
                throw failure;
            }
            return Optional.of(failure);
        }
    }
}
