package dev.steward.archive;

import dev.steward.clickhouse.ShardPosition;
import dev.steward.clickhouse.Topology;
import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.rows.PendingMutation;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.NotADefinition;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.storage.Storage;
import dev.steward.table.Replication;
import dev.steward.text.Amounts;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An open backup of any format. It is safe to share between threads. A format implements the abstract methods, and the rest follows from them. */
public interface Backup {
    /** The statement of a database for which the backup stores none. */
    String PLAIN_DATABASE = "CREATE DATABASE _";

    /** How much of a backup is encrypted. */
    enum Encryption {
        NONE("not encrypted"),
        LIST_ONLY("catalogue encrypted, statements not"),
        FULL("encrypted");

        private final String words;

        Encryption(String words) {
            this.words = words;
        }

        @Override
        public String toString() {
            return words;
        }
    }

    BackupInfo info();

    Inventory inventory();

    /** The statement as it is stored. It may be read only now. */
    String statementOf(ObjectId id);

    /** The statements that attach the entity and its grants. */
    String statementOf(AccessEntity entity);

    /** For a table in the inventory. For a materialized view it is the data of its inner table. */
    TableData dataOf(TableName table);

    /** What the files show. {@link #info} has only what the backup claims. */
    Encryption encryption();

    /** Sentences on what the backup lacks. */
    List<String> gaps();

    default Coverage coverage() {
        return Coverage.UNKNOWN;
    }

    /** Empty unless Steward made the backup, with rows. */
    default RowIndex rows() {
        return RowIndex.NONE;
    }

    /** Empty unless Steward made the backup, with rows, and could read Meltano's states. Each call reads them again. */
    default Optional<SavedStates> states() {
        return Optional.empty();
    }

    /** Reads and checks everything. It goes on after a fault, to name them all. A missing key or an unreachable storage ends it. */
    default Verification verify(Job job) {
        return Verification.of(this, job, (parts, report) -> Verification.checkEach(parts, report, job));
    }

    /** Which shard the server was, for a backup of one server. Only Steward records it. */
    default ShardPosition position() {
        return Optional.ofNullable(coverage().scope())
                .map(BackupScope::position)
                .orElse(ShardPosition.UNKNOWN);
    }

    /** The Keeper path that a table had, if its macros are known. Shards with separate Keepers may have the same one. */
    default Optional<String> keeperPathOf(TableName name) {
        return table(name)
                .flatMap(table -> Replication.pathOf(storageOf(table)))
                .map(path -> Topology.expand(path, position().macros()))
                .filter(Replication::isFixed);
    }

    /** Whether this shard and another may have had one replicated table between them. */
    default boolean mayShare(TableName table, Backup other) {
        SavedReplica own = rows().replicas().get(table);
        SavedReplica others = other.rows().replicas().get(table);
        return keeperPathOf(table).isPresent()
                && keeperPathOf(table).equals(other.keeperPathOf(table))
                && (own == null || others == null || !own.isApartFrom(others));
    }

    /** Whether the rows that this shard has saved of a table stand for those of another shard. */
    default boolean shares(TableName table, Backup other) {
        if (!mayShare(table, other)) {
            return false;
        }
        SavedReplica own = rows().replicas().get(table);
        SavedReplica others = other.rows().replicas().get(table);
        if (own != null && others != null && own.isReplicaOf(others)) {
            return true;
        }
        return savedRowsOf(table)
                .flatMap(rows -> other.savedRowsOf(table).filter(rows::areSameAs))
                .isPresent();
    }

    /** Empty unless Steward has backed up a whole cluster. */
    default Optional<SavedCluster> cluster() {
        return Optional.ofNullable(coverage().scope()).map(BackupScope::cluster);
    }

    /** The numbers of the shards in a cluster's backup. Empty for a backup of one server. */
    default List<Integer> shards() {
        return List.of();
    }

    /** The part of a cluster's backup that one shard wrote. Shards are counted from 1. A format overrides it for the numbers in {@link #shards}. */
    default Backup ofShard(int shard) {
        if (!shards().isEmpty()) {
            throw new BadInput(
                    "Backup " + name() + " has no shard " + shard + ".",
                    "Its shards are " + Amounts.some(shards()) + ".");
        }
        if (!position().numbers().contains(shard)) {
            throw new BadInput(
                    "Backup " + name() + " is of one server, and has no shard " + shard + ".",
                    position().isKnown()
                            ? "That server was shard " + position().numbers().get(0) + "."
                            : "Do not choose a shard.");
        }
        return this;
    }

    /** The sum of the sizes of all files that it lists, with those in its bases. A server reports the same for a backup that it restores. */
    default long listedBytes() {
        return info().bytes();
    }

    default String name() {
        return info().name();
    }

    default Collection<DatabaseEntry> databases() {
        return inventory().databases().values();
    }

    default Optional<DatabaseEntry> database(String name) {
        return Optional.ofNullable(inventory().databases().get(name));
    }

    /** Inner tables included. */
    default List<TableEntry> tables() {
        return databases().stream()
                .flatMap(database -> database.tables().values().stream())
                .toList();
    }

    default Optional<TableEntry> table(TableName name) {
        return database(name.database()).map(database -> database.tables().get(name.table()));
    }

    /** The name under which it holds a live table: the table's own, or else a former name, which the UUID tells. */
    default TableName nameOf(TableName live, @Nullable UUID uuid) {
        return table(live).isPresent() || uuid == null
                ? live
                : tables().stream()
                        .filter(table -> uuid.equals(table.uuid()))
                        .map(TableEntry::name)
                        .findFirst()
                        .orElse(live);
    }

    default List<AccessEntity> access() {
        return inventory().access();
    }

    /** Everything that can be restored, sorted by name. Inner tables count as part of their views. */
    default List<ObjectId> objects() {
        Stream<ObjectId> local = databases().stream()
                .flatMap(database -> Stream.concat(
                        Stream.of(ObjectId.ofDatabase(database.name())),
                        database.objects().stream().map(table -> ObjectId.of(table.name()))));
        return Stream.concat(local, inventory().globals().stream()).toList();
    }

    default boolean holds(ObjectId id) {
        return id.isTable()
                ? table(id.table()).isPresent()
                : id.isGlobal()
                        ? inventory().globals().contains(id)
                        : database(id.database()).isPresent();
    }

    /** The table that stores the rows: the table itself, or a materialized view's inner table. */
    default TableEntry holderOf(TableEntry table) {
        String inner = InnerTables.nameFor(table.name().table(), table.uuid());
        return table(new TableName(table.name().database(), inner)).orElse(table);
    }

    /** The inner tables of a TimeSeries table, whose rows are saved under their own names. Empty for any other table. */
    default List<TableEntry> seriesTablesOf(TableEntry table) {
        return InnerTables.ofTimeSeries(table.name().table(), table.engine(), table.uuid()).stream()
                .flatMap(inner -> table(new TableName(table.name().database(), inner)).stream())
                .toList();
    }

    /** False for a table that was empty. */
    default boolean holdsRowsOf(TableEntry table) {
        TableData data = dataOf(table.name());
        return !data.parts().isEmpty()
                || !data.pieces().isEmpty()
                || seriesTablesOf(table).stream().anyMatch(this::holdsRowsOf);
    }

    default Optional<SavedRows> savedRowsOf(TableName table) {
        return Optional.ofNullable(rows().tables().get(table));
    }

    /** The mutations that had yet to change some rows of the table when it was saved, oldest first. */
    default List<PendingMutation> pendingOf(TableName table) {
        return savedRowsOf(table)
                .map(SavedRows::pending)
                .orElseGet(() -> PendingMutation.together(dataOf(table).parts().stream()
                        .flatMap(part -> part.pending().stream())
                        .distinct()
                        .filter(mutation -> mutation.changesValuesOf(definitionOf(table)))));
    }

    /** Reads these statements in parallel, so that later calls need not wait for the storage. */
    default void fetch(Collection<ObjectId> wanted, Job job) {
        Parallel.forEach(wanted, Storage.PARALLEL_REQUESTS, job, this::statementOf);
    }

    /** The definition of the table's {@link #holderOf holder}. */
    default Definition storageOf(TableEntry table) {
        return definitionOf(holderOf(table).name());
    }

    default Definition definitionOf(TableName name) {
        return definitionOf(ObjectId.of(name));
    }

    default Definition definitionOf(ObjectId id) {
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
}
