package dev.steward.activity;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.journal.Note;
import dev.steward.schema.AsideNames;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads system tables, and collects a note for each that cannot be read. */
final class SystemTables {
    private final List<Note> notes = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();

    /** @param what is not shown if the reading fails, as the subject of a sentence in the plural */
    <T> List<T> read(String what, String systemTable, Supplier<List<T>> reading) {
        try {
            return reading.get();
        } catch (ServerFailure failure) {
            if (failure.isOfConnection()) {
                throw failure;
            }
            String start = what + " are not shown, because ";
            switch (failure.kind()) {
                case MISSING_GRANT ->
                    add(Note.warning(start + "this user needs SELECT ON system." + systemTable + "."));
                case UNKNOWN_TABLE -> add(Note.info(start + "this server has no system." + systemTable + "."));
                default -> {
                    String fault = start + "system." + systemTable + " cannot be read. " + failure.problem();
                    faults.add(fault);
                    add(Note.warning(fault));
                }
            }
            return List.of();
        }
    }

    void add(Note note) {
        notes.add(note);
    }

    List<Note> gaps() {
        return List.copyOf(notes);
    }

    /** The gaps that neither a missing grant nor a missing table explains. */
    List<String> faults() {
        return List.copyOf(faults);
    }

    /** A condition on the columns {@code database} and {@code table}. With no table, it selects all tables of the user's. */
    static Sql about(@Nullable TableName table) {
        return table == null
                ? Sql.of("database NOT IN ('system', ?)", AsideNames.DATABASE)
                : Sql.of("database = ? AND table = ?", table.database(), table.table());
    }
}
