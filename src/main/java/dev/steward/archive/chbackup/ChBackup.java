package dev.steward.archive.chbackup;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.AccessEntity;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupStore;
import dev.steward.archive.Coverage;
import dev.steward.archive.DataPart;
import dev.steward.archive.Inventory;
import dev.steward.archive.PieceReader;
import dev.steward.archive.RowIndex;
import dev.steward.archive.SavedRows;
import dev.steward.archive.SavedStates;
import dev.steward.archive.TableData;
import dev.steward.archive.TableEntry;
import dev.steward.archive.Verification;
import dev.steward.archive.chbackup.BackupFiles.Encrypted;
import dev.steward.archive.files.Once;
import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import dev.steward.storage.Storage;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.IOFunction;

/** An open backup in ch-backup's format. */
final class ChBackup implements Backup {
    private final BackupInfo info;
    private final Catalogue catalogue;
    private final BackupFiles files;
    private final BackupPaths paths;
    private final Inventory inventory;
    private final Coverage coverage;
    private final RowIndex rows;
    private final Storage storage;
    private final StoredStatements statements;
    private final StoredPieceReader pieces;

    private final Map<String, Boolean> holdersPresent = new ConcurrentHashMap<>();
    private final Once<Map<AccessEntity, String>> ownAccounts = new Once<>(this::readOwnAccounts);

    ChBackup(BackupInfo info, Catalogue catalogue, BackupFiles files, BackupStore store) {
        this.info = info;
        this.catalogue = catalogue;
        this.files = files;
        storage = store.storage();
        paths = files.paths();
        inventory = catalogue.toInventory();
        coverage = files.manifest().toCoverage();
        statements = new StoredStatements(files, info.traits().layout());
        pieces = new StoredPieceReader(files, encryptionOfContent(), new SharedSlices(store));
        rows = readIfListed(paths.rowIndex(), StoredRows.class, StoredRows::toIndex)
                .orElse(RowIndex.NONE);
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
        return readIfListed(paths.states(), StoredStates.class, StoredStates::toStates);
    }

    @Override
    public TableData dataOf(TableName table) {
        SavedRows saved = rows.tables().get(table);
        if (saved != null) {
            return saved.areSaved() ? new TableData.NativePieces(saved, pieces) : new TableData.NoRows(saved.whyNone());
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
    public Encryption encryption() {
        boolean claimed = info.traits().encrypted();
        boolean catalogueIsEncrypted = files.keyIsProven();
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
        if (info.traits().incremental()) {
            return pieces.marking(rows.files(), () -> Backup.super.verify(job));
        }
        Verification result = Backup.super.verify(job);
        return info.isStewards() || encryption() == Encryption.FULL
                ? result
                : result.withNote(
                        "ch-backup records no digests, and this backup is not encrypted, so a changed byte inside a file can go unnoticed.");
    }

    @Override
    public String statementOf(ObjectId id) {
        String database = id.database();
        Encrypted encrypted = encryptionOfContent();
        return switch (id.group()) {
            // The format stores no statement for the database "default".
            case DATABASE ->
                database.equals("default")
                        ? PLAIN_DATABASE
                        : statements.inTarball(
                                paths.databasesTar(), database, paths.legacyDatabase(database), encrypted);
            case TABLE ->
                statements.inTarball(
                        paths.tablesTar(database), id.name(), paths.legacyTable(database, id.name()), encrypted);
            case FUNCTION, NAMED_COLLECTION, WORKLOAD -> statements.inFile(paths.global(id), encryptionOf(true));
            case ACCESS -> statementOf(AccessEntity.among(access(), id));
        };
    }

    @Override
    public List<AccessEntity> access() {
        return info.isStewards() ? List.copyOf(ownAccounts.get().keySet()) : inventory.access();
    }

    @Override
    public String statementOf(AccessEntity entity) {
        String uuid = entity.uuid();
        return info.isStewards()
                ? requireNonNull(ownAccounts.get().get(entity))
                : statements.inTarball(paths.accessTar(), uuid + ".sql", paths.legacyAccess(uuid), encryptionOf(true));
    }

    PieceReader pieces() {
        return pieces;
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
    Encrypted encryptionOf(boolean claimed) {
        if (!claimed || (!files.keyIsProven() && info.isStewards())) {
            return Encrypted.NO;
        }
        return files.keyIsProven() ? Encrypted.YES : Encrypted.PERHAPS;
    }

    private Map<AccessEntity, String> readOwnAccounts() {
        return readIfListed(paths.accounts(), StoredAccounts.class, StoredAccounts::toStatements)
                .orElse(Map.of());
    }

    private <T, R> Optional<R> readIfListed(String key, Class<T> type, IOFunction<T, R> conversion) {
        return files.lists(key) ? files.readOwn(key, encryptionOfContent(), type, conversion) : Optional.empty();
    }

    private Encrypted encryptionOfContent() {
        return encryptionOf(info.traits().encrypted());
    }
}
