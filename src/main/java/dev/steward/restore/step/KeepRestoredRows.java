package dev.steward.restore.step;

import dev.steward.clickhouse.Session;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.SwapNames;
import java.util.function.Consumer;

/** Copies the rows that are about to enter a live table. Merges will mix them with later ones, and undo must tell the two apart. */
public record KeepRestoredRows(WorkTables work, SwapNames names, boolean inParts) implements WorkTableStep {

    @Override
    public TableName builds() {
        return work.restored();
    }

    @Override
    public String description() {
        return "Keep a copy of the rows that enter " + names.name() + ", for undo";
    }

    @Override
    public Sql sql() {
        return Sql.of(
                inParts ? "ALTER TABLE ? ATTACH PARTITION ALL FROM ?" : "INSERT INTO ? SELECT * FROM ?",
                builds(),
                names.aside());
    }

    @Override
    public void apply(Session session) {
        Definition staged = FoundTable.required(names.aside(), session).definition();
        Consumer<TableName> filling = copy -> WorkTables.copyAll(names.aside(), staged, copy, session);
        work.build(builds(), WorkTables.shapeFor(staged, session), filling, session);
    }

    @Override
    public StepFacts facts() {
        return new PreparationFacts.KeepRestoredRows(work.id());
    }
}
