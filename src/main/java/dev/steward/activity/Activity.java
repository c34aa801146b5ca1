package dev.steward.activity;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Note;
import dev.steward.meltano.StateTables;
import dev.steward.restore.undrop.DroppedTable;
import dev.steward.rows.Rows;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is under way in one table, or in all tables of a server. Reading it changes nothing.
 *
 * @param mutations those that have not finished, newest first
 * @param gaps what could not be read; a warning if the server has it
 * @param faults the gaps that neither a missing grant nor a missing table explains
 */
public record Activity(
        List<TableMutation> mutations,
        List<DetachedPart> detachedParts,
        List<MaskedRows> masked,
        List<Disk> disks,
        List<Note> gaps,
        List<String> faults) {
    /** With no table, it reads all tables. A materialized view stands for its inner table. */
    public static Activity of(@Nullable TableName table, Session session) {
        TableName holder = table == null
                ? null
                : holderOf(table, session).map(LiveObject::name).orElse(table);
        var system = new SystemTables();
        return new Activity(
                system.read("Mutations", "mutations", () -> TableMutation.unfinished(holder, session)),
                system.read("Detached parts", "detached_parts", () -> DetachedPart.all(holder, session)),
                system.read("Deleted rows that are still on disk", "parts", () -> MaskedRows.all(holder, session)),
                system.read("Disks", "disks", () -> Disk.all(session)),
                system.gaps(),
                system.faults());
    }

    /** All tables. Meltano deletes locks and old states all the time, so its deleted rows are left out. */
    public static Activity ofAll(StateTables meltano, Session session) {
        return of(null, session).withoutDeletesOf(meltano);
    }

    Activity withoutDeletesOf(StateTables meltano) {
        List<MaskedRows> others = masked.stream()
                .filter(rows -> !List.of(meltano.states(), meltano.locks()).contains(rows.table()))
                .toList();
        return new Activity(mutations, detachedParts, others, disks, gaps, faults);
    }

    /** The live table that stores the rows: the table itself, or the inner table of a materialized view. */
    static Optional<LiveObject> holderOf(TableName table, Session session) {
        var schema = new LiveSchema(session);
        return schema.object(table)
                .map(live -> live.definition().kind() == ObjectKind.TABLE
                        ? live
                        : schema.object(Rows.holderOf(table, live.definition())).orElse(live));
    }

    static LiveObject requireHolderOf(TableName table, Session session) {
        return holderOf(table, session).orElseThrow(() -> noSuch(table));
    }

    /** Fails for a name that the server knows nothing of, so that a typing mistake does not look like a quiet table. */
    public static void requireKnown(TableName table, Statements statements, Session session) {
        if (statements.all().isEmpty()
                && holderOf(table, session).isEmpty()
                && DroppedTable.all(session).stream()
                        .noneMatch(dropped -> dropped.name().equals(table))) {
            throw noSuch(table);
        }
    }

    private static Failure noSuch(TableName table) {
        return new Failure("The server shows no table " + table + " to this user.", "Names are case-sensitive.");
    }

    public List<TableMutation> failingMutations() {
        return mutations.stream().filter(TableMutation::isFailing).toList();
    }

    public List<DetachedPart> brokenParts() {
        return detachedParts.stream().filter(DetachedPart::isBroken).toList();
    }
}
