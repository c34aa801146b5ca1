package dev.steward.restore.step.load;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.RowFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.RowDelivery;
import dev.steward.restore.step.StatementsStep;
import dev.steward.restore.step.WorkTables;
import dev.steward.restore.step.aside.DetachAside;
import dev.steward.rows.PartList;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.SwapNames;
import java.util.List;
import java.util.Optional;

/**
 * Adds the rows of a table that has been built and checked to a live table, and drops what is left.
 *
 * @param target the table, or the view whose inner table it is. Its UUID is null where the database has yet to choose it.
 * @param appending false where the target has just been created for these rows
 */
public record MoveRows(
        SwapNames names,
        Definition storage,
        Definition target,
        List<String> partitions,
        boolean appending,
        WorkTables work)
        implements Step {

    /** The step that detaches the copy which an append keeps for its undo. */
    public DetachAside detachStep() {
        return DetachAside.ofWorkTable(names.name(), work.restored(), null, work);
    }

    @Override
    public String description() {
        return (appending ? "Append the loaded rows to " : "Move the loaded rows into ") + names.name();
    }

    @Override
    public Sql sql() {
        TableName holder = Rows.holderOf(names.name(), target);
        Sql moving = storage.isMergeTree()
                ? WorkTables.moving(names.aside(), partitions, holder)
                : WorkTables.inserting(names.aside(), holder, Rows.storedColumns(storage));
        return partitions.isEmpty() && storage.isMergeTree()
                ? dropping()
                : Sql.join(";\n", List.of(moving, dropping()));
    }

    @Override
    public StepFacts facts() {
        return new RowFacts.MoveRows(names, target.uuid(), appending, work.id(), partitions, "");
    }

    @Override
    public boolean isPointOfNoReturn() {
        return true;
    }

    @Override
    public Optional<String> displaces() {
        return Optional.of(names.name().table()).filter(name -> appending);
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SELECT, ALTER DELETE, ALTER MOVE PARTITION, DROP TABLE ON ?", names.aside()));
        session.requireGrant(Sql.of("INSERT ON ?", names.name()));
        if (appending && live(session).filter(target::equals).isEmpty()) {
            throw StatementsStep.stale(names.name());
        }
    }

    @Override
    public void apply(Session session) {
        Definition live = live(session).orElseThrow(() -> StatementsStep.stale(names.name()));
        Session uninterruptible = session.uncancellable().patiently().preferring(WorkTables.NO_DROP_LIMITS);
        List<TableName> before =
                WorkTables.exists(work.snapshot(), uninterruptible) ? List.of(work.snapshot()) : List.of();
        if (WorkTables.exists(names.aside(), uninterruptible)) {
            new RowDelivery(names.aside(), Rows.holderOf(names.name(), live), work, before).run(uninterruptible);
            uninterruptible.execute(dropping());
        }
        if (appending || !storage.isMergeTree()) {
            WorkTables.drop(List.of(work.snapshot(), work.sent()), uninterruptible);
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        if (WorkTables.exists(names.aside(), session) || (appending && WorkTables.exists(work.snapshot(), session))) {
            return Optional.of(Effect.lacking(new Failure(
                    "Not all of the loaded rows may have reached " + names.name() + ".",
                    Remedy.of("Finish the restore. No row will be duplicated.", Action.RECOVER))));
        }
        return live(session).map(live -> {
            // In another time zone the partitions are not those that the backup named.
            boolean relisted = appending
                    && storage.isMergeTree()
                    && FoundTable.at(work.restored(), session)
                            .filter(FoundTable::attached)
                            .isPresent();
            List<String> ids =
                    relisted ? PartList.of(work.restored(), List.of(), session).partitions() : partitions;
            String signature = Rows.signatureOf(names.name(), live, session);
            return Effect.of(new RowFacts.MoveRows(names, live.uuid(), appending, work.id(), ids, signature));
        });
    }

    private Optional<Definition> live(Session session) {
        return new LiveSchema(session)
                .object(names.name())
                .map(LiveObject::definition)
                .filter(live -> target.uuid() == null || target.uuid().equals(live.uuid()));
    }

    private Sql dropping() {
        return Sql.of("DROP TABLE ?? SYNC", names.aside(), names.cluster());
    }
}
