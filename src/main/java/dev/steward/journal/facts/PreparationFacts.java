package dev.steward.journal.facts;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.SwapNames;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Steps that prepare, check or clean up for another step. Undoing that other step is enough. */
public sealed interface PreparationFacts extends RestoreFacts {
    @Override
    default void undo(Undoer undoer) {}

    /** The server's own RESTORE prepares a table too. */
    sealed interface ByServer extends PreparationFacts permits ServerSideFacts.Restore {}

    @JsonTypeName("create-work-database")
    record CreateWorkDatabase() implements PreparationFacts {}

    @JsonTypeName("take-snapshot")
    record TakeSnapshot(@JsonProperty(required = true) UUID work) implements PreparationFacts {}

    @JsonTypeName("keep-restored-rows")
    record KeepRestoredRows(@JsonProperty(required = true) UUID work) implements PreparationFacts {}

    /** It names the staged table that it builds. */
    @JsonTypeName("subtract-rows")
    record SubtractRows(
            @JsonProperty(required = true) UUID work,
            String database,
            String table,
            @Nullable UUID uuid) implements PreparationFacts {}

    /**
     * Builds the staged table of a repair.
     *
     * @param rows how many missing rows it puts back
     * @param mutation the table's latest at that time. An undelete knows by the two which masked rows are back already.
     */
    @JsonTypeName("repair-rows")
    record RepairRows(
            @JsonUnwrapped SwapNames names,
            @JsonProperty(required = true) UUID uuid,
            long rows,
            long mutation) implements PreparationFacts {}

    /** Gives the rows that a repair has put back to the table's materialized views. */
    @JsonTypeName("feed-views")
    record FeedViews(
            String database,
            String table,
            @JsonProperty(required = true) UUID work) implements PreparationFacts {
        @Override
        public Optional<ObjectId> subject() {
            return Optional.of(ObjectId.of(new TableName(database, table)));
        }
    }

    @JsonTypeName("drop-column")
    record DropColumn() implements PreparationFacts {}

    /**
     * Fills a staged table from a backup.
     *
     * @param source a digest that is the same wherever the same rows are restored in the same way
     * @param incoming the staged table
     * @param rows null until they have been loaded
     */
    @JsonTypeName("load-rows")
    record LoadRows(
            @JsonUnwrapped SwapNames names,
            String source,
            LoadMode mode,
            @JsonProperty(required = true) UUID ledger,
            DeactivationState incoming,
            @Nullable Long rows)
            implements PreparationFacts, WithAside {

        @Override
        public Optional<LeftAside> leftAside() {
            return LeftAside.of(names, incoming);
        }
    }

    @JsonTypeName("carry-rows")
    record CarryRows() implements PreparationFacts {}

    /** The signature is that of the live table's rows afterwards. */
    @JsonTypeName("carry-late-rows")
    record CarryLateRows(
            @JsonProperty(required = true) UUID work,
            @JsonProperty("mark") String signature) implements PreparationFacts {}

    @JsonTypeName("sync-replicas")
    record SyncReplicas() implements PreparationFacts {}

    /** The signature is that of this replica's rows, once it has fetched them. */
    @JsonTypeName("join-replicas")
    record JoinReplicas(
            @Nullable UUID uuid, @JsonProperty("mark") String signature) implements PreparationFacts {}

    @JsonTypeName("check-cluster")
    record CheckCluster() implements PreparationFacts {}

    @JsonTypeName("check-shards")
    record CheckShards() implements PreparationFacts {}

    @JsonTypeName("try-query")
    record TryQuery() implements PreparationFacts {}

    @JsonTypeName("check-views")
    record CheckViews() implements PreparationFacts {}

    /** Checks a materialized view that has to be in place before its source table is. */
    @JsonTypeName("check-view-query")
    record CheckViewQuery(String database, String table, String sourceDatabase, String sourceTable)
            implements PreparationFacts {
        public ObjectId view() {
            return ObjectId.of(new TableName(database, table));
        }

        public TableName source() {
            return new TableName(sourceDatabase, sourceTable);
        }
    }

    @JsonTypeName("reload-dictionaries")
    record ReloadDictionaries() implements PreparationFacts {}

    @JsonTypeName("release-ttl")
    record ReleaseTtl(String database) implements PreparationFacts {}

    @JsonTypeName("reopen")
    record AttachAside() implements PreparationFacts {}

    @JsonTypeName("hide")
    record DetachAside(
            @JsonUnwrapped SwapNames names,
            DeactivationState outgoing,
            @Nullable UUID work,
            @Nullable Long asideRows,
            @Nullable Long asideBytes)
            implements PreparationFacts, WithAside {

        @Override
        public Optional<LeftAside> leftAside() {
            return LeftAside.of(names, outgoing).map(left -> left.measured(asideRows, asideBytes));
        }

        @Override
        public Optional<UUID> workId() {
            return Optional.ofNullable(work);
        }
    }

    @JsonTypeName("discard-staging")
    record DropStaged(
            String database, String table, @Nullable UUID uuid) implements PreparationFacts {
        @Override
        public Optional<TableName> vacatedName() {
            return Optional.of(new TableName(database, table));
        }
    }

    @JsonTypeName("discard-copies")
    record DropCopies() implements PreparationFacts {}

    /** Only in entries of Steward 0.1.0. */
    @JsonTypeName("keep-partitions")
    record KeepPartitions() implements PreparationFacts {}

    /** Only in entries of Steward 0.1.0. */
    @JsonTypeName("quieten")
    record DeactivateTable(@JsonUnwrapped SwapNames names) implements PreparationFacts, WithAside {}
}
