package dev.steward.restore.history;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.StepRecord;
import dev.steward.journal.facts.LoadMode;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.RowFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.rows.Rows;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.SwapNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/**
 * A table that a recorded restore has staged for the rows of a backup.
 *
 * @param done whether the step that fills it has ended well
 * @param publishStep the step that puts the table, or its rows, in place
 */
public record RecordedLoad(
        JournalEntry entry,
        PreparationFacts.LoadRows facts,
        boolean done,
        UUID uuid,
        Optional<StepRecord> publishStep) {
    /** The loads of an entry whose staged tables have known UUIDs. */
    public static List<RecordedLoad> allOf(JournalEntry entry) {
        Map<TableName, UUID> created = createdBy(entry);
        var publishing = new HashMap<TableName, StepRecord>();
        for (StepRecord step : entry.steps()) {
            if (step.facts() instanceof RowFacts rows) {
                publishing.putIfAbsent(rows.names().aside(), step);
            }
        }
        var loads = new ArrayList<RecordedLoad>();
        for (StepRecord step : entry.steps()) {
            if (step.facts() instanceof PreparationFacts.LoadRows load) {
                TableName aside = load.names().aside();
                UUID uuid = load.incoming().uuid() != null ? load.incoming().uuid() : created.get(aside);
                if (uuid != null) {
                    loads.add(new RecordedLoad(
                            entry, load, step.isDone(), uuid, Optional.ofNullable(publishing.get(aside))));
                }
            }
        }
        return loads;
    }

    /** The UUIDs of the tables that an entry has staged, with rows from a backup or without. */
    public static Map<TableName, UUID> createdBy(JournalEntry entry) {
        var staged = new HashMap<TableName, UUID>();
        for (StepRecord step : entry.steps()) {
            if (step.facts() instanceof ObjectFacts.CreateObject created
                    && created.staging()
                    && created.uuid() != null) {
                staged.put(created.name(), created.uuid());
            } else if (step.facts() instanceof PreparationFacts.SubtractRows built && built.uuid() != null) {
                staged.put(new TableName(built.database(), built.table()), built.uuid());
            } else if (step.facts() instanceof PreparationFacts.RepairRows repaired) {
                staged.put(repaired.names().aside(), repaired.uuid());
            }
        }
        return staged;
    }

    public SwapNames names() {
        return facts.names();
    }

    public String identity() {
        return facts.source();
    }

    public boolean isFor(LoadMode mode) {
        return facts.mode() == mode;
    }

    public boolean isReady(Journal journal) {
        return done || new LoadLedger(journal.ledger(facts.ledger()), names().aside()).isReady();
    }

    /** The signature of the live table when these rows had arrived. Empty if the run was cut off before it could record that. */
    public String signatureAfterwards() {
        StepFacts published = publishStep().map(StepRecord::facts).orElse(null);
        if (published instanceof RowFacts.Replacing replacing) {
            return entry.factsOf(PreparationFacts.CarryLateRows.class)
                    .filter(carried ->
                            carried.work().equals(replacing.replacement().work()))
                    .map(PreparationFacts.CarryLateRows::signature)
                    .findFirst()
                    .orElse(replacing instanceof RowFacts.Swap swap ? swap.signature() : "");
        }
        return published instanceof RowFacts.Publish renamed
                ? renamed.signature()
                : published instanceof RowFacts.MoveRows moved ? moved.signature() : "";
    }

    /** Whether its rows have gone into this live table, which for a view is its inner table. */
    public boolean hasReached(FoundTable live, Session session) {
        StepRecord step = publishStep.orElse(null);
        if (step == null) {
            return false;
        }
        if (step.facts() instanceof RowFacts.MoveRows moved) {
            return Objects.equals(moved.uuid(), live.uuid())
                    && new RecordedMove(entry, step, moved).hasMovedRows(session)
                    && findStaged(session).isEmpty();
        }
        if (step.facts() instanceof RowFacts.ReplacePartitions moved) {
            TableName holder = Rows.holderOf(live.name(), live.definition());
            return step.isDone() && moved.replacement().outgoing().is(FoundTable.at(holder, session));
        }
        return uuid.equals(live.uuid());
    }

    /** The table, while it still has the name under which it was staged. */
    public Optional<FoundTable> findStaged(Session session) {
        return FoundTable.at(names().aside(), uuid, session);
    }
}
