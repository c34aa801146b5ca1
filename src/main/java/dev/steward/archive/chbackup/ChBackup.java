package dev.steward.archive.chbackup;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.AccessEntity;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupStore;
import dev.steward.archive.Coverage;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.DataPart;
import dev.steward.archive.Inventory;
import dev.steward.archive.PieceReader;
import dev.steward.archive.RowIndex;
import dev.steward.archive.SavedRows;
import dev.steward.archive.SavedStates;
import dev.steward.archive.Slice;
import dev.steward.archive.TableData;
import dev.steward.archive.TableEntry;
import dev.steward.archive.Verification;
import dev.steward.archive.files.Once;
import dev.steward.archive.files.Sink;
import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.Quote;
import dev.steward.sql.TableName;
import dev.steward.storage.Storage;
import dev.steward.text.Amounts;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** An open backup in ch-backup's format. Statements are read when they are first needed, one tarball for each database. */
final class ChBackup implements Backup, PieceReader {
    private final BackupInfo info;
    private final Catalogue catalogue;
    private final boolean catalogueIsEncrypted;
    private final BackupFiles files;
    private final BackupPaths paths;
    private final Inventory inventory;
    private final Coverage coverage;
    private final RowIndex rows;
    private final Storage storage;
    private final SharedSlices shared;

    /** The shared slices that could not be read, and whether the repository has been told of each. */
    private final Map<String, Boolean> damagedSlices = new ConcurrentHashMap<>();

    private final Map<String, Boolean> holdersPresent = new ConcurrentHashMap<>();
    private final Map<String, Once<Optional<Map<String, String>>>> tarballs = new ConcurrentHashMap<>();
    private final Map<String, Once<Optional<String>>> singleStatements = new ConcurrentHashMap<>();
    private final Once<Map<AccessEntity, String>> ownAccounts = new Once<>(this::readOwnAccounts);

    ChBackup(BackupInfo info, Catalogue catalogue, boolean catalogueIsEncrypted, BackupFiles files, BackupStore store) {
        storage = store.storage();
        shared = new SharedSlices(store);
        this.info = info;
        this.catalogue = catalogue;
        this.catalogueIsEncrypted = catalogueIsEncrypted;
        this.files = files;
        paths = files.paths();
        inventory = catalogue.toInventory();
        coverage = files.manifest().toCoverage();
        rows = !files.manifest().objects().containsKey(paths.relative(paths.rowIndex()))
                ? RowIndex.NONE
                : files.read(
                                paths.rowIndex(),
                                ContentType.JSON,
                                encryptionOfContent(),
                                (plain, encrypted) -> StewardFiles.read(info.name(), plain, StoredRows.class)
                                        .toIndex())
                        .orElseThrow();
    }

    @Override
    public BackupInfo info() {
        return info;
    }

    @Override
    public Inventory inventory() {
        return inventory;
    }

    @Override
    public Coverage coverage() {
        return coverage;
    }

    @Override
    public RowIndex rows() {
        return rows;
    }

    @Override
    public Optional<SavedStates> states() {
        return !files.manifest().objects().containsKey(paths.relative(paths.states()))
                ? Optional.empty()
                : files.read(
                        paths.states(),
                        ContentType.JSON,
                        encryptionOfContent(),
                        (plain, encrypted) -> StewardFiles.read(info.name(), plain, StoredStates.class)
                                .toStates());
    }

    @Override
    public TableData dataOf(TableName table) {
        SavedRows saved = rows.tables().get(table);
        if (saved != null) {
            return saved.areSaved() ? new TableData.NativePieces(saved, this) : new TableData.NoRows(saved.whyNone());
        }
        TableEntry holder = holderOf(table(table).orElseThrow());
        List<DataPart> parts = catalogue.partsOf(holder.name()).entrySet().stream()
                .<DataPart>map(part -> new StoredPart(this, holder.name(), part.getKey(), part.getValue()))
                .toList();
        if (!parts.isEmpty()) {
            return new TableData.DataParts(parts);
        }
        if (holder.kind() != ObjectKind.TABLE) {
            return TableData.NoRows.NOT_A_TABLE;
        }
        if (info.traits().schemaOnly() || info.isStewards()) {
            return TableData.NoRows.SCHEMA_ONLY;
        }
        return holder.engine().endsWith("MergeTree")
                ? new TableData.DataParts(parts)
                : new TableData.NoRows("ch-backup saves only the rows of MergeTree tables.");
    }

    @Override
    public void copy(Slice slice, OutputStream out, Job job) {
        String key = paths.absolute(slice.key());
        if (!files.manifest().objects().containsKey(slice.key())) {
            throw files.damaged(key, "is not listed in steward.json");
        }
        try {
            files.forRows()
                    .read(
                            key,
                            ContentType.BYTES,
                            encryptionOfContent(),
                            Long.MAX_VALUE,
                            job,
                            (plain, encrypted) -> Sink.copy(plain, out));
        } catch (DamagedBackup damage) {
            if (SharedSlices.holds(key)) {
                damagedSlices.put(key, shared.retireDamaged(key));
            }
            throw damage;
        }
    }

    @Override
    public InputStream peek(Slice slice) {
        return files.forRows().openUnchecked(paths.absolute(slice.key()), encryptionOfContent());
    }

    @Override
    public Encryption encryption() {
        boolean claimed = info.traits().encrypted();
        // A single tarball has no writer, and its catalogue is made up and so never encrypted.
        if (claimed && (catalogueIsEncrypted || info.origin().writer().isEmpty())) {
            return Encryption.FULL;
        }
        return catalogueIsEncrypted ? Encryption.LIST_ONLY : Encryption.NONE;
    }

    @Override
    public List<String> gaps() {
        var gaps = new ArrayList<>(coverage.gaps());
        if (!coverage.masked().isEmpty()) {
            gaps.add(0, "It lacks the credentials of " + Amounts.some(coverage.masked()) + ".");
        }
        rows.tables().values().stream()
                .filter(saved -> !saved.pending().isEmpty())
                .forEach(saved -> gaps.add("A mutation of " + saved.table()
                        + " had not finished. A restore will ask whether to apply it."));
        if (!catalogue.cloudDisks().isEmpty()) {
            gaps.add("Parts on the S3 disks " + Amounts.some(catalogue.cloudDisks())
                    + " are not in the backup, only pointers to them.");
        }
        return gaps;
    }

    @Override
    public Verification verify(Job job) {
        damagedSlices.clear();
        Verification result = Backup.super.verify(job);
        if (info.traits().incremental()) {
            shared.reinstate(rows.pieces().stream()
                    .flatMap(piece -> piece.files().stream())
                    .map(Slice::key)
                    .filter(key -> !damagedSlices.containsKey(key)
                            && files.manifest().objects().containsKey(key))
                    .toList());
        }
        if (!damagedSlices.isEmpty()) {
            boolean unmarked = damagedSlices.containsValue(false);
            return result.withDamage(
                    unmarked,
                    "An incremental backup keeps rows in the folder " + SharedSlices.FOLDER
                            + " of its repository, and cannot be read without that folder. "
                            + (!unmarked
                                    ? "The next incremental backup reads the damaged rows from the server again."
                                    : "Delete the damaged files, so that the next incremental backup reads their rows from the server again."));
        }
        return info.isStewards() || encryption() == Encryption.FULL
                ? result
                : result.withNote(
                        "ch-backup records no digests, and this backup is not encrypted, so a changed byte inside a file can go unnoticed.");
    }

    @Override
    public String statementOf(ObjectId id) {
        return switch (id.group()) {
            // The format stores no statement for the database "default".
            case DATABASE ->
                id.database().equals("default")
                        ? "CREATE DATABASE _"
                        : statement(
                                paths.databasesTar(),
                                id.database(),
                                paths.legacyDatabase(id.database()),
                                encryptionOfContent());
            case TABLE ->
                statement(
                        paths.tablesTar(id.database()),
                        id.name(),
                        paths.legacyTable(id.database(), id.name()),
                        encryptionOfContent());
            case FUNCTION, NAMED_COLLECTION, WORKLOAD ->
                singleStatement(paths.global(id), encryptionOf(true))
                        .orElseThrow(() -> files.damaged(paths.global(id), "is missing"));
            case ACCESS ->
                statementOf(access().stream()
                        .filter(entity -> entity.id().equals(id))
                        .findFirst()
                        .orElseThrow());
        };
    }

    @Override
    public List<AccessEntity> access() {
        return info.isStewards() ? List.copyOf(ownAccounts.get().keySet()) : inventory.access();
    }

    @Override
    public String statementOf(AccessEntity entity) {
        return info.isStewards()
                ? requireNonNull(ownAccounts.get().get(entity))
                : statement(
                        paths.accessTar(),
                        entity.uuid() + ".sql",
                        paths.legacyAccess(entity.uuid()),
                        encryptionOf(true));
    }

    BackupFiles files() {
        return files;
    }

    /** Whether the repository has a backup of this name, to which parts of this one may link. */
    boolean hasNeighbour(String name) {
        return holdersPresent.computeIfAbsent(name, first -> {
            try {
                var other = new BackupPaths(name);
                return storage.exists(other.lightCatalogue()) || storage.exists(other.fullCatalogue());
            } catch (BadInput outside) {
                return false;
            }
        });
    }

    boolean isCloudDisk(String disk) {
        return catalogue.cloudDisks().contains(disk);
    }

    /** If the catalogue is encrypted, a plain file in place of an encrypted file is not accepted. */
    BackupFiles.Encrypted encryptionOf(boolean claimed) {
        if (!claimed || (!catalogueIsEncrypted && info.isStewards())) {
            return BackupFiles.Encrypted.NO;
        }
        return catalogueIsEncrypted ? BackupFiles.Encrypted.YES : BackupFiles.Encrypted.PERHAPS;
    }

    private Map<AccessEntity, String> readOwnAccounts() {
        return !files.manifest().objects().containsKey(paths.relative(paths.accounts()))
                ? Map.of()
                : files.read(
                                paths.accounts(),
                                ContentType.JSON,
                                encryptionOfContent(),
                                (plain, encrypted) -> StewardFiles.read(info.name(), plain, StoredAccounts.class)
                                        .toStatements())
                        .orElseThrow();
    }

    private BackupFiles.Encrypted encryptionOfContent() {
        return encryptionOf(info.traits().encrypted());
    }

    /** No field tells the two layouts apart. Where the tarball is absent, each statement is a file of its own. */
    private String statement(String tarKey, String member, String legacyKey, BackupFiles.Encrypted encrypted) {
        Optional<Map<String, String>> tarball = tarballs.computeIfAbsent(
                        tarKey,
                        key -> new Once<>(() -> files.read(
                                key, ContentType.TAR, encrypted, (plain, wasEncrypted) -> StatementTar.read(plain))))
                .get();
        if (tarball.isEmpty()) {
            return singleStatement(legacyKey, encrypted)
                    .orElseThrow(() -> files.damaged(
                            info.traits().layout().equals(BackupPaths.LEGACY_LAYOUT) ? legacyKey : tarKey,
                            "is missing"));
        }
        return tarball.map(members -> members.get(member))
                .orElseThrow(() -> files.damaged(tarKey, "lacks the statement of " + member));
    }

    private Optional<String> singleStatement(String key, BackupFiles.Encrypted encrypted) {
        return singleStatements
                .computeIfAbsent(
                        key,
                        absent -> new Once<>(() -> files.read(
                                key,
                                ContentType.SQL,
                                encrypted,
                                (plain, wasEncrypted) -> Quote.decode(plain.readAllBytes()))))
                .get();
    }
}
