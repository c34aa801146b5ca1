package dev.steward.workbench;

import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.Grants;
import dev.steward.meltano.StateTables;
import dev.steward.sql.TableName;
import dev.steward.text.LowerCaseWord;
import java.util.List;
import java.util.stream.Stream;

/** What a user's grants may or may not allow. */
public enum Feature implements LowerCaseWord {
    READ_STATE("read state and locks", false),
    CHANGE_STATE("change state", true),
    CLEAR_STATE("clear or rename a state", true),
    CLEAR_LOCKS("clear locks", true),
    BACK_UP("back up definitions", false),
    BACK_UP_ROWS("back up rows", false),
    RESTORE("restore", true),
    REPLACE("replace or purge a table", true),
    UNDROP("undrop a table", true),
    SERVER_SIDE_BACKUP("back up on the server", true),
    MERGE("merge away duplicates", true);

    private final String verb;
    private final boolean writes;

    Feature(String verb, boolean writes) {
        this.verb = verb;
        this.writes = writes;
    }

    /** Words that complete "User x may not …". */
    public String verb() {
        return verb;
    }

    public boolean writes() {
        return writes;
    }

    /**
     * The missing grants, each as it would follow GRANT. For a feature that works on any database, a grant on one is
     * enough.
     */
    List<String> missingIn(Grants grants, StateTables tables) {
        TableName states = tables.states();
        TableName locks = tables.locks();
        return switch (this) {
            case READ_STATE ->
                Stream.concat(on(grants, states, "SELECT"), on(grants, locks, "SELECT"))
                        .toList();
            case CHANGE_STATE ->
                Stream.concat(on(grants, states, "INSERT"), on(grants, locks, "INSERT", "ALTER DELETE"))
                        .toList();
            case CLEAR_STATE ->
                Stream.concat(on(grants, states, "INSERT", "ALTER DELETE"), on(grants, locks, "INSERT", "ALTER DELETE"))
                        .toList();
            case CLEAR_LOCKS -> on(grants, locks, "ALTER DELETE").toList();
            // Any grant on a table lets a user see its definition.
            case BACK_UP -> grants.allowAnything() ? List.of() : List.of("SHOW ON <database>.*");
            case BACK_UP_ROWS -> somewhere(grants, "SELECT");
            case RESTORE ->
                somewhere(
                        grants,
                        "CREATE TABLE",
                        "CREATE VIEW",
                        "CREATE DICTIONARY",
                        "CREATE DATABASE",
                        "CREATE FUNCTION");
            case REPLACE -> somewhere(grants, "DROP TABLE", "DROP VIEW", "DROP DICTIONARY", "DROP FUNCTION");
            case MERGE -> somewhere(grants, "OPTIMIZE");
            case UNDROP -> somewhere(grants, "UNDROP TABLE");
            case SERVER_SIDE_BACKUP -> somewhere(grants, "BACKUP");
        };
    }

    static Stream<String> on(Grants grants, TableName table, String... privileges) {
        String missing = Stream.of(privileges)
                .filter(privilege -> !grants.allow(privilege, table))
                .collect(joining(", "));
        return missing.isEmpty() ? Stream.empty() : Stream.of(missing + " ON " + table);
    }

    private static List<String> somewhere(Grants grants, String... anyOf) {
        return Stream.of(anyOf).anyMatch(grants::allowSomewhere) ? List.of() : List.of(anyOf[0] + " ON <database>.*");
    }
}
