package dev.steward.archive;

import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.NotADefinition;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.storage.Storage;
import dev.steward.text.Amounts;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** An open backup. Statements are read when first asked for, one tarball per database, from any thread. */
public final class Backup {
    private final BackupSummary summary;
    private final Catalogue catalogue;
    private final boolean sealedCatalogue;
    private final BackupObjects objects;
    private final BackupPaths keys;
    private final RowIndex rows;
    private final Map<String, Once<Optional<Map<String, String>>>> tarballs = new ConcurrentHashMap<>();
    private final Map<String, Once<Optional<String>>> singles = new ConcurrentHashMap<>();

    Backup(BackupSummary summary, CatalogueReader.Result full, BackupObjects objects) {
        this.summary = summary;
        this.catalogue = full.catalogue();
        this.sealedCatalogue = full.encrypted();
        this.objects = objects;
        this.keys = objects.keys();
        rows = RowIndex.read(objects, sealing(summary.traits().encrypted()));
    }

    public String name() {
        return summary.name();
    }

    public BackupSummary summary() {
        return summary;
    }

    public Manifest manifest() {
        return objects.manifest();
    }

    public Collection<DatabaseEntry> databases() {
        return catalogue.databases().values();
    }

    public Optional<DatabaseEntry> database(String name) {
        return Optional.ofNullable(catalogue.databases().get(name));
    }

    public Optional<TableEntry> table(TableName name) {
        return database(name.database()).map(database -> database.tables().get(name.table()));
    }

    public List<AccessEntity> access() {
        return catalogue.access();
    }

    /** All that can be restored, in order of names. Inner tables belong to their views. */
    public List<ObjectId> objects() {
        Stream<ObjectId> local = databases().stream()
                .flatMap(database -> Stream.concat(
                        Stream.of(ObjectId.ofDatabase(database.name())),
                        database.objects().stream().map(table -> ObjectId.of(table.name()))));
        return Stream.concat(local, catalogue.globals().stream()).toList();
    }

    public boolean holds(ObjectId id) {
        return id.isTable()
                ? table(id.table()).isPresent()
                : id.isGlobal()
                        ? catalogue.globals().contains(id)
                        : database(id.database()).isPresent();
    }

    /** The table itself, or a materialized view's inner table. */
    public TableEntry holderOf(TableEntry table) {
        return table(new TableName(
                        table.name().database(),
                        InnerTables.nameFor(table.name().table(), table.uuid())))
                .orElse(table);
    }

    /** The inner tables of a TimeSeries table, whose rows are saved under their own names. None for any other table. */
    public List<TableEntry> seriesTablesOf(TableEntry table) {
        return InnerTables.ofTimeSeries(table.name().table(), table.engine(), table.uuid()).stream()
                .flatMap(inner -> table(new TableName(table.name().database(), inner)).stream())
                .toList();
    }

    public boolean holdsRowsOf(TableEntry table) {
        return seriesTablesOf(table).stream().anyMatch(this::holdsRowsOf)
                || !holderOf(table).parts().isEmpty()
                || savedRowsOf(table.name())
                        .filter(saved -> !saved.pieces().isEmpty())
                        .isPresent();
    }

    /** Empty unless Steward wrote it with rows. */
    public RowIndex rows() {
        return rows;
    }

    public Optional<SavedRows> savedRowsOf(TableName table) {
        return Optional.ofNullable(rows.tables().get(table));
    }

    /** Writes a piece's decrypted bytes. That it is damaged may show only once all of them have been written. The job is advanced by them. */
    public void copy(SavedRows.Piece piece, OutputStream out, Job job) {
        if (!manifest().objects().containsKey(piece.key())) {
            throw objects.damaged(keys.absolute(piece.key()), "is not listed in steward.json");
        }
        objects.forRows()
                .read(
                        keys.absolute(piece.key()),
                        ContentType.BYTES,
                        sealing(summary.traits().encrypted()),
                        Long.MAX_VALUE,
                        job,
                        (plain, encrypted) -> Sink.copy(plain, out));
    }

    /** For a glance at a piece's beginning, which no digest can vouch for. */
    public InputStream peek(SavedRows.Piece piece) {
        return objects.forRows()
                .openUnchecked(
                        keys.absolute(piece.key()), sealing(summary.traits().encrypted()));
    }

    /** As the objects show it, which the light catalogue's flag does not always. */
    public String encryption() {
        boolean flagged = summary.traits().encrypted();
        // A lone tarball has no writer, and a catalogue that is made up.
        return !sealedCatalogue && !(flagged && summary.origin().writer().isEmpty())
                ? "not encrypted"
                : flagged ? "encrypted" : "catalogue encrypted, statements not";
    }

    /** What a reader should know that it lacks. */
    public List<String> gaps() {
        var gaps = new ArrayList<>(manifest().gaps());
        if (!manifest().masked().isEmpty()) {
            gaps.add(0, "It lacks the credentials of " + Amounts.some(manifest().masked()) + ".");
        }
        rows.tables().values().stream()
                .filter(saved -> !saved.pending().isEmpty())
                .forEach(saved -> gaps.add("A mutation of " + saved.table()
                        + " had not finished. A restore will ask whether to apply it."));
        if (!catalogue.cloudDisks().isEmpty()) {
            gaps.add("Parts on the S3 disks " + Amounts.some(List.copyOf(catalogue.cloudDisks()))
                    + " are not in the backup, only pointers to them.");
        }
        return gaps;
    }

    /** Reads the statements of these side by side, and nothing else where each is an object of its own. */
    public void fetch(Collection<ObjectId> wanted, Job job) {
        Parallel.forEach(wanted, Storage.PARALLEL_REQUESTS, job, this::statementOf);
    }

    public Definition definitionOf(TableName name) {
        return definitionOf(ObjectId.of(name));
    }

    public Definition definitionOf(ObjectId id) {
        try {
            Definition definition = Definition.parse(statementOf(id));
            if (definition.kind().group() != id.group() || !definition.mayBeNamed(id.parts())) {
                throw new DamagedBackup(name(), "the statement of " + id + " defines another object");
            }
            return definition;
        } catch (NotADefinition e) {
            throw new DamagedBackup(name(), "the statement of " + id + " cannot be used, because " + e.reason());
        }
    }

    /** As it is stored. */
    public String statementOf(ObjectId id) {
        return switch (id.group()) {
            // The format stores no statement for this one.
            case DATABASE ->
                id.database().equals("default")
                        ? "CREATE DATABASE _"
                        : statement(
                                keys.databasesTar(),
                                id.database(),
                                keys.legacyDatabase(id.database()),
                                sealing(summary.traits().encrypted()));
            case TABLE ->
                statement(
                        keys.tablesTar(id.database()),
                        id.name(),
                        keys.legacyTable(id.database(), id.name()),
                        sealing(summary.traits().encrypted()));
            case FUNCTION, NAMED_COLLECTION, WORKLOAD ->
                single(keys.global(id), sealing(true))
                        .orElseThrow(() -> objects.damaged(keys.global(id), "is missing"));
            case ACCESS ->
                statementOf(access().stream()
                        .filter(entity -> entity.id().equals(id))
                        .findFirst()
                        .orElseThrow());
        };
    }

    String statementOf(AccessEntity entity) {
        return statement(keys.accessTar(), entity.uuid() + ".sql", keys.legacyAccess(entity.uuid()), sealing(true));
    }

    BackupObjects stored() {
        return objects;
    }

    /** Then the backup holds only pointers to it. */
    public boolean isOnCloudDisk(PartEntry part) {
        return catalogue.cloudDisks().contains(part.disk());
    }

    /** Under an encrypted catalogue, a plain object in place of an encrypted one is not accepted. */
    BackupObjects.Sealed sealing(boolean flagged) {
        if (!flagged || (!sealedCatalogue && summary.isStewards())) {
            return BackupObjects.Sealed.NO;
        }
        return sealedCatalogue ? BackupObjects.Sealed.YES : BackupObjects.Sealed.PERHAPS;
    }

    /** No field tells the layouts apart: where the tarball is absent, each statement is an object of its own. */
    private String statement(String tarKey, String member, String legacyKey, BackupObjects.Sealed sealing) {
        Optional<Map<String, String>> tarball = tarballs.computeIfAbsent(
                        tarKey, key -> new Once<>(() -> objects.readTar(key, sealing)))
                .get();
        if (tarball.isEmpty()) {
            return single(legacyKey, sealing)
                    .orElseThrow(() -> objects.damaged(
                            summary.traits().layout().equals(BackupPaths.LEGACY_LAYOUT) ? legacyKey : tarKey,
                            "is missing"));
        }
        return tarball.map(members -> members.get(member))
                .orElseThrow(() -> objects.damaged(tarKey, "lacks the statement of " + member));
    }

    private Optional<String> single(String key, BackupObjects.Sealed sealing) {
        return singles.computeIfAbsent(key, absent -> new Once<>(() -> objects.readStatement(key, sealing)))
                .get();
    }

    /** Damage is remembered like a result, so that a bad tarball is not fetched again for each of its tables. */
    private static final class Once<T> {
        private Supplier<T> source;

        Once(Supplier<T> reading) {
            source = () -> {
                try {
                    T value = reading.get();
                    source = () -> value;
                    return value;
                } catch (DamagedBackup damage) {
                    source = () -> {
                        throw damage;
                    };
                    throw damage;
                }
            };
        }

        synchronized T get() {
            return source.get();
        }
    }
}
