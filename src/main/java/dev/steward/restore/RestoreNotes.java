package dev.steward.restore;

import dev.steward.archive.Backup;
import dev.steward.archive.TableEntry;
import dev.steward.journal.Note;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import dev.steward.text.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What a DBA should know before a restore runs. */
final class RestoreNotes {
    private static final Set<String> CONSUMERS =
            Set.of("Kafka", "RabbitMQ", "NATS", "S3Queue", "AzureQueue", "FileLog");

    private RestoreNotes() {}

    static List<Note> on(TableEntry object, Definition definition, Backup backup, LiveSchema schema) {
        TableName name = object.name();
        var notes = new ArrayList<Note>();
        if (object.kind() == ObjectKind.TABLE) {
            schema.undropWindow(name)
                    .ifPresent(left -> notes.add(
                            Note.warning("The server can still bring " + name + " back with all its rows, for another "
                                    + Times.span(left) + ". To do that instead, run: UNDROP TABLE " + name)));
        }
        if (backup.holdsRowsOf(object)) {
            notes.add(Note.warning("The backup holds rows of " + name
                    + ". Steward restores only the definition, so it will be empty."));
        } else if (object.kind() == ObjectKind.TABLE) {
            notes.add(Note.info("The backup holds no rows of " + name + ": only its definition comes back."));
        }
        if (object.engine().startsWith("Replicated")) {
            notes.add(
                    Note.warning(
                            name
                                    + " is replicated and is created on this server only, under a new UUID. If its Keeper path is in use, it joins those replicas; a path with {uuid} starts afresh."));
        }
        if (CONSUMERS.contains(object.engine())) {
            notes.add(Note.warning(name + " starts consuming as soon as a materialized view reads from it."));
        }
        if (definition.isRefreshable()) {
            notes.add(Note.warning(
                    name + " starts refreshing at once, which replaces or adds to the rows of its target."));
        } else if (object.kind() == ObjectKind.MATERIALIZED_VIEW) {
            notes.add(Note.warning(name
                    + " starts processing inserts at once. Rows that arrived while it was missing are not processed."));
        }
        return notes;
    }
}
