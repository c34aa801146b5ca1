package dev.steward.backup;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.Backup;
import dev.steward.archive.SavedRows;
import dev.steward.clickhouse.Cluster;
import dev.steward.clickhouse.ClusterNode;
import dev.steward.clickhouse.ClusterNodes;
import dev.steward.clickhouse.Session;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.text.Amounts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the rows that a shard's backup lacks because only another of its replicas has them. ClickHouse does not keep a table that
 * is not replicated equal on the replicas.
 *
 * @param saved the shard's part of the backup
 */
record UnreplicatedRows(Backup saved, BackupRequest request, ClusterNodes nodes, Cluster.Shard shard) {
    /** A Distributed table that writes to each replica leaves them different for a moment. */
    private static final int COMPARISONS = 5;

    private static final Duration PAUSE = Duration.ofMillis(200);

    /** A sentence for each replica that may have such rows. */
    List<String> unsaved() {
        if (request.rows() == null || shard.replicas().size() == 1) {
            return List.of();
        }
        String readOn = requireNonNull(saved.coverage().scope()).serverId();
        List<ClusterNode> answering = nodes.answeringOf(shard);
        Optional<Session> source = answering.stream()
                .map(ClusterNode::session)
                .filter(session -> session.serverId().equals(readOn))
                .findFirst();

        var sentences = new ArrayList<String>();
        for (ClusterNode other : answering) {
            if (!other.session().serverId().equals(readOn)) {
                List<TableName> differing = chosenOn(other.session())
                        .filter(table -> hasOtherRows(table, other.session(), source))
                        .map(LiveObject::name)
                        .toList();
                sentenceOn(differing, "have other rows on " + other.name() + " than on the replica that was saved")
                        .ifPresent(sentences::add);
            }
        }
        if (answering.size() < shard.replicas().size()) {
            sentenceOn(
                            unreplicatedInBackup(),
                            "may have other rows on a replica of shard " + shard.number() + " that cannot be reached")
                    .ifPresent(sentences::add);
        }
        return sentences;
    }

    private static Optional<String> sentenceOn(List<TableName> tables, String fault) {
        return Optional.of("These tables are not replicated, and " + fault + ": " + Amounts.some(tables)
                        + ". To save those rows, connect to that replica and back it up by itself.")
                .filter(any -> !tables.isEmpty());
    }

    /** A view's inner table goes by the name of its view. */
    private Stream<LiveObject> chosenOn(Session replica) {
        var schema = new LiveSchema(replica);
        List<String> chosen = request.selection().databasesTouched();
        return schema.databases().stream()
                .filter(database -> !database.isProxy() && (chosen.isEmpty() || chosen.contains(database.name())))
                .flatMap(database -> schema.objects(database.name()).stream())
                .filter(table -> !InnerTables.isInner(table.name().table())
                        && request.selection().covers(table.name())
                        && requireNonNull(request.rows()).covers(table.name()));
    }

    private List<TableName> unreplicatedInBackup() {
        return saved.rows().tables().values().stream()
                .filter(SavedRows::areSaved)
                .map(SavedRows::table)
                .filter(table -> isUnreplicated(saved.definitionOf(
                        saved.holderOf(saved.table(table).orElseThrow()).name())))
                .toList();
    }

    private static boolean hasOtherRows(LiveObject table, Session other, Optional<Session> source) {
        List<FoundTable> holders = new FoundTable(table.name(), table.definition(), true)
                .holders(other).stream()
                        .filter(holder -> isUnreplicated(holder.definition()))
                        .toList();
        for (int round = 0; round < COMPARISONS; round++) {
            List<RowChecksum> there = checksumsOf(holders, other);
            if (there.stream().allMatch(rows -> rows.rows() == 0)
                    || source.flatMap(session -> FoundTable.at(table.name(), session)
                                    .map(own -> checksumsOf(own.holders(session), session)))
                            .filter(there::equals)
                            .isPresent()) {
                return false;
            }
            other.job().sleep(PAUSE);
        }
        return true;
    }

    private static List<RowChecksum> checksumsOf(List<FoundTable> holders, Session session) {
        return holders.stream()
                .filter(holder -> holder.attached() && Rows.canBeSelected(holder.definition()))
                .map(holder -> RowChecksum.ofAllValues(holder.name(), holder.definition(), session.patiently()))
                .toList();
    }

    private static boolean isUnreplicated(Definition table) {
        return Rows.areIn(table)
                && !List.of(TableEngine.Family.REPLICATED, TableEngine.Family.SHARED)
                        .contains(TableEngine.of(table).family());
    }
}
