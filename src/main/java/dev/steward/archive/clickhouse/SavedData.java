package dev.steward.archive.clickhouse;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.Backup;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.TableData;
import dev.steward.archive.TableEntry;
import dev.steward.archive.files.Once;
import dev.steward.schema.Definition;
import dev.steward.schema.NotADefinition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Tells in which form a backup holds the rows of each table, or why it holds none. */
final class SavedData {
    private final Backup backup;
    private final Layout layout;
    private final StoredFiles stored;
    private final Function<IndexedFile, String> texts;
    private final Once<Set<TableName>> refreshedTables = new Once<>(this::readRefreshedTables);

    SavedData(Backup backup, Layout layout, StoredFiles stored, Function<IndexedFile, String> texts) {
        this.backup = backup;
        this.layout = layout;
        this.stored = stored;
        this.texts = texts;
    }

    /** The rows of a view's inner table are asked for under the view's name. */
    TableData of(TableName owner) {
        var definitions = new TreeMap<Layout.Host, Definition>();
        Definition definition;
        try {
            definition = backup.definitionOf(owner);
            for (var host :
                    requireNonNull(layout.statements().get(ObjectId.of(owner))).entrySet()) {
                definitions.put(
                        host.getKey(),
                        definitions.isEmpty() ? definition : Definition.parse(texts.apply(host.getValue())));
            }
        } catch (DamagedBackup | NotADefinition damage) {
            return TableData.NoRows.unsaved("Its statement is damaged, so its rows cannot be read.");
        }
        TableEngine engine = TableEngine.of(definition);
        boolean hasFiles = !layout.dataOf(owner).isEmpty();
        if (!engine.isMergeTree()
                && !List.of("Log", "TinyLog", "StripeLog", "Memory").contains(engine.name())) {
            return hasFiles
                    ? TableData.NoRows.unsaved("It has files of this " + engine.name()
                            + " table, but Steward cannot read them. The server's own RESTORE can.")
                    : engine.storesRows() || engine.name().equals("TimeSeries")
                            ? TableData.NoRows.unsaved(
                                    "ClickHouse's own BACKUP does not save the rows of " + engine.name() + " tables.")
                            : TableData.NoRows.NOT_A_TABLE;
        }
        if (!hasFiles && backup.info().traits().schemaOnly()) {
            return TableData.NoRows.SCHEMA_ONLY;
        }
        if (!hasFiles && refreshedTables.get().contains(owner)) {
            return TableData.NoRows.unsaved(
                    "ClickHouse's own BACKUP does not save the rows that a refreshable view replaces.");
        }
        return new TableParts(stored, owner, definitions).among(layout.dataOf(owner));
    }

    /** The refreshable views that replace their rows, and their targets. */
    private Set<TableName> readRefreshedTables() {
        var refreshed = new HashSet<TableName>();
        for (TableEntry table : backup.tables()) {
            Definition view = table.kind() == ObjectKind.MATERIALIZED_VIEW ? backup.definitionOf(table.name()) : null;
            if (view != null && view.isRefreshable() && !view.appendsOnRefresh()) {
                refreshed.add(view.target().orElse(table.name()));
            }
        }
        return refreshed;
    }
}
