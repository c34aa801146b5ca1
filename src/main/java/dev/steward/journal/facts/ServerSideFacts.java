package dev.steward.journal.facts;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.Nulls;
import dev.steward.sql.OnCluster;
import dev.steward.table.SwapNames;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The server's own BACKUP and RESTORE. An {@code operation} is an ID in {@code system.backups}. */
public sealed interface ServerSideFacts extends StepFacts {
    @JsonTypeName("apply-patches")
    record ApplyPatches() implements ServerSideFacts {}

    @JsonTypeName("server-backup")
    record Backup(String operation) implements ServerSideFacts {}

    @JsonTypeName("server-cancel")
    record Cancel(String operation) implements ServerSideFacts {}

    /**
     * The restore of one table or of one database. When a database has been restored, its entry gains a step for each object, and undo goes by those.
     *
     * @param staged null for a database
     * @param lateViews the materialized views of that database that may have missed inserts before they were created
     */
    @JsonTypeName("server-restore")
    record Restore(
            String operation,
            OnCluster cluster,
            @JsonSetter(nulls = Nulls.SET) @Nullable StagedTable staged,
            String restoredDatabase,
            List<String> lateViews,
            boolean holdsTtls)
            implements ServerSideFacts, PreparationFacts.ByServer {
        @Override
        public Optional<SwapNames> swapNames() {
            return Optional.ofNullable(staged).map(StagedTable::names);
        }

        @Override
        public Optional<LeftAside> leftAside() {
            return swapNames().flatMap(LeftAside::of);
        }

        @Override
        public Optional<UUID> workId() {
            return Optional.ofNullable(staged).map(StagedTable::work);
        }
    }

    /**
     * A table that the server restores under a name aside. The server chooses its UUID after the entry has ended, so only that name identifies it.
     *
     * @param work names the snapshot that is taken of the live table when the restore begins
     * @param replaces a digest of the live table's UUID and definition, because the snapshot is of no use for any other table
     * @param copy whether it gets another name than it had in the backup
     */
    record StagedTable(
            SwapNames names, @JsonProperty(required = true) UUID work, String replaces, boolean copy) {}
}
