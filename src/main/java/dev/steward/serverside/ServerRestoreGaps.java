package dev.steward.serverside;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.facts.ServerSideFacts;
import dev.steward.meltano.StateTables;
import dev.steward.restore.pipeline.PipelineGaps;
import dev.steward.restore.pipeline.RestoredTables;
import dev.steward.rows.Rows;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the pipelines will not load again after the server's own RESTORE has taken tables back in time. */
public record ServerRestoreGaps(ServerRestorer restorer, StateTables tables, Session session) {

    /** For an operation whose second plan has been applied. */
    public PipelineGaps afterPlacing(Operation operation) {
        return find(() -> restorer.journal().read().entries().stream()
                .flatMap(entry -> entry.factsOf(ServerSideFacts.Restore.class))
                .filter(facts -> facts.operation().equals(operation.id()))
                .findFirst()
                .map(facts -> restored(namesIn(facts), Location.parse(operation.place())))
                .orElse(RestoredTables.NONE));
    }

    /** For a database that has been restored under its own name. */
    public PipelineGaps afterDatabase(String database, Location from) {
        return find(() -> restored(tablesIn(database), from));
    }

    private PipelineGaps find(Supplier<RestoredTables> restored) {
        return PipelineGaps.find(restored, tables, restorer.scratch(), session);
    }

    private List<TableName> namesIn(ServerSideFacts.Restore facts) {
        ServerSideFacts.StagedTable staged = facts.staged();
        return staged == null
                ? tablesIn(facts.restoredDatabase())
                : staged.copy() ? List.of() : List.of(staged.names().name());
    }

    private List<TableName> tablesIn(String database) {
        return new LiveSchema(session)
                .objects(database).stream()
                        .filter(table -> Rows.areIn(table.definition()))
                        .map(LiveObject::name)
                        .toList();
    }

    private RestoredTables restored(List<TableName> names, Location from) {
        return new RestoredTables(names, List.of(), names.isEmpty() ? null : backupAt(from));
    }

    /** Null if only the server can reach it. */
    private @Nullable Backup backupAt(Location place) {
        try {
            return BackupAddress.of(place, session)
                    .open(restorer.repositories(), restorer.environment(), session.job());
        } catch (Failure unreadable) {
            session.job().throwIfCancelled();
            return null;
        }
    }
}
