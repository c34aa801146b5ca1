package dev.steward.archive;

import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.NotADefinition;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.Quote;
import dev.steward.sql.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;

/** An open backup. Statements are read when first asked for, one tarball per database, from any thread. */
public final class Backup {
    private final BackupSummary summary;
    private final SortedMap<String, DatabaseEntry> databases;
    private final Keys keys;
    private final BackupObjects objects;
    private final Map<String, Optional<Map<String, String>>> tarballs = new ConcurrentHashMap<>();

    Backup(BackupSummary summary, SortedMap<String, DatabaseEntry> databases, Keys keys, BackupObjects objects) {
        this.summary = summary;
        this.databases = databases;
        this.keys = keys;
        this.objects = objects;
    }

    public String name() {
        return summary.name();
    }

    public BackupSummary summary() {
        return summary;
    }

    public Collection<DatabaseEntry> databases() {
        return databases.values();
    }

    public Optional<DatabaseEntry> database(String name) {
        return Optional.ofNullable(databases.get(name));
    }

    public Optional<TableEntry> table(TableName name) {
        return database(name.database()).map(database -> database.tables().get(name.table()));
    }

    /** Whether data parts were saved for a table, or for a materialized view's inner table. */
    public boolean holdsRowsOf(TableEntry table) {
        var inner = new TableName(
                table.name().database(), InnerTables.nameFor(table.name().table(), table.uuid()));
        return table.parts() > 0
                || table(inner).filter(entry -> entry.parts() > 0).isPresent();
    }

    public Definition definitionOf(TableName name) {
        Definition definition = parse(statementOf(name), name.toString());
        if (definition.kind() == ObjectKind.DATABASE
                || !definition.mayBeNamed(List.of(name.database(), name.table()))) {
            throw definesAnother(name.toString());
        }
        return definition;
    }

    public Definition definitionOfDatabase(String name) {
        // The format stores no statement for this one.
        String statement = name.equals("default")
                ? "CREATE DATABASE _"
                : statement(keys.databasesTar(), name, keys.legacyDatabase(name));
        Definition definition = parse(statement, "database " + name);
        if (definition.kind() != ObjectKind.DATABASE || !definition.mayBeNamed(List.of(name))) {
            throw definesAnother("database " + name);
        }
        return definition;
    }

    /** Reads every object whose digest was recorded. */
    public void checkDigests() {
        objects.checkDigests();
    }

    String statementOf(TableName name) {
        return statement(
                keys.tablesTar(name.database()), name.table(), keys.legacyTable(name.database(), name.table()));
    }

    /** No field tells the layouts apart: where the tarball is absent, each statement is an object of its own. */
    private String statement(String tarKey, String member, String legacyKey) {
        Optional<Map<String, String>> tarball = tarballs.computeIfAbsent(tarKey, objects::readTar);
        return tarball.map(members -> members.get(member))
                .or(() -> tarball.isPresent()
                        ? Optional.empty()
                        : objects.read(legacyKey).map(Quote::decode))
                .orElseThrow(() -> objects.damaged(
                        tarKey, tarball.isPresent() ? "lacks the statement of " + member : "is missing"));
    }

    private Definition parse(String statement, String owner) {
        try {
            return Definition.parse(statement);
        } catch (NotADefinition e) {
            throw new DamagedBackup(name(), "the statement of " + owner + " cannot be used, because " + e.reason());
        }
    }

    private DamagedBackup definesAnother(String owner) {
        return new DamagedBackup(name(), "the statement of " + owner + " defines another object");
    }
}
