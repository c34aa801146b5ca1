package dev.steward.ingest.access;

import dev.steward.failure.BadInput;
import dev.steward.schema.AsideNames;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a user is for, and so the least that it must be granted.
 *
 * @param databases those that it works on; for Meltano, any that a pipeline loads
 * @param nested whether a CDC tool writes arrays of structs
 * @param engines whether the server asks for a grant on each table engine, which SQL cannot find out
 * @param states Meltano's table of states
 * @param locks and of locks
 */
public record AccountPurpose(
        Purpose purpose, List<String> databases, boolean nested, boolean engines, TableName states, TableName locks) {

    public enum Purpose {
        INGEST("CDC tool", "ingest"),
        MELTANO("Meltano", "meltano"),
        STEWARD("Steward", "steward_dba");

        private final String title;
        private final String stem;

        Purpose(String title, String stem) {
            this.title = title;
            this.stem = stem;
        }

        public String title() {
            return title;
        }

        public String usualUser() {
            return stem + "_user";
        }

        public String usualRole() {
            return stem + "_role";
        }
    }

    /** Steward also reads system tables that need no grant. */
    private static final List<String> SYSTEM_TABLES = List.of(
            "parts",
            "parts_columns",
            "mutations",
            "row_policies",
            "merges",
            "disks",
            "processes",
            "dropped_tables",
            "clusters",
            "query_log");

    public AccountPurpose {
        databases = databases.stream().distinct().toList();
        if (databases.stream().anyMatch(String::isBlank) || (databases.isEmpty() && purpose != Purpose.MELTANO)) {
            throw new BadInput("No database was named.", "Name each one that the user works on.");
        }
        if (databases.stream().anyMatch(LiveSchema::isBuiltIn)) {
            throw new BadInput(
                    "The server's own databases are not for a tool to write in.",
                    "Name the databases that hold your tables.");
        }
    }

    public List<RequiredGrant> needs() {
        return Stream.concat(
                        onData().stream(),
                        Stream.of("MergeTree", "ReplacingMergeTree")
                                .filter(engine -> engines)
                                .map(RequiredGrant::onEngine))
                .toList();
    }

    /** Those that a new role is given. */
    public Map<String, String> settings() {
        return nested ? Map.of("flatten_nested", "0") : Map.of();
    }

    private List<RequiredGrant> onData() {
        Stream<RequiredGrant> loading = databases.stream()
                .map(database -> RequiredGrant.onDatabase(database, "SELECT", "CREATE", "SHOW", "INSERT", "ALTER"));
        Stream<RequiredGrant> stateWriting =
                Stream.of(states, locks).map(table -> RequiredGrant.onTable(table, "SELECT", "INSERT", "ALTER DELETE"));
        return switch (purpose) {
            case INGEST -> loading.toList();
            // Meltano sends CREATE … IF NOT EXISTS at each start, which takes the grant even where the tables exist.
            case MELTANO ->
                Stream.of(
                                Stream.of(
                                        RequiredGrant.onDatabase(states.database(), "CREATE DATABASE", "CREATE TABLE")),
                                stateWriting,
                                loading)
                        .flatMap(Function.identity())
                        .toList();
            case STEWARD ->
                Stream.of(
                                databases.stream()
                                        .map(database -> RequiredGrant.onDatabase(
                                                database,
                                                "SELECT",
                                                "SHOW",
                                                "INSERT",
                                                "CREATE",
                                                "DROP TABLE",
                                                "DROP VIEW",
                                                "DROP DICTIONARY",
                                                "UNDROP TABLE",
                                                "ALTER TTL",
                                                "ALTER DELETE",
                                                "ALTER MOVE PARTITION",
                                                "ALTER CONSTRAINT",
                                                "ALTER VIEW MODIFY QUERY",
                                                "SYSTEM MERGES",
                                                "OPTIMIZE")),
                                Stream.of(RequiredGrant.onDatabase(
                                        AsideNames.DATABASE,
                                        "CREATE DATABASE",
                                        "CREATE TABLE",
                                        "CREATE VIEW",
                                        "CREATE DICTIONARY",
                                        "DROP TABLE",
                                        "DROP VIEW",
                                        "DROP DICTIONARY",
                                        "SELECT",
                                        "INSERT",
                                        "ALTER TABLE",
                                        "ALTER VIEW MODIFY QUERY",
                                        "SYSTEM MERGES",
                                        "SYSTEM TTL MERGES")),
                                stateWriting,
                                SYSTEM_TABLES.stream()
                                        .map(table -> RequiredGrant.onTable(new TableName("system", table), "SELECT")))
                        .flatMap(Function.identity())
                        .toList();
        };
    }
}
