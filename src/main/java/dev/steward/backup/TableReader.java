package dev.steward.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.archive.SavedRows;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.json.JsonWriter;
import dev.steward.rows.Census;
import dev.steward.rows.Exact;
import dev.steward.rows.Partition;
import dev.steward.rows.Rows;
import dev.steward.rows.Slice;
import dev.steward.schema.Anatomy;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.ObjectId;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.Digests;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.commons.io.output.ProxyOutputStream;

/** Reads one table's rows a partition at a time, each with a fingerprint if it held still. */
final class TableReader {
    private final TableName name;
    private final LiveObject holder;
    private final Session session;
    private final List<String> columns;
    private final List<Partition> partitions;
    private final List<String> hashed;
    private final boolean merging;
    private volatile boolean sawFewer;

    TableReader(TableName name, LiveObject holder, Session session) {
        this.name = name;
        this.holder = holder;
        this.session = session;
        columns = Rows.storedColumns(holder.definition());
        merging = Rows.areThinnedByMerges(holder.definition());
        boolean inParts = TableEngine.of(holder.definition()).isMergeTree()
                && Collections.disjoint(
                        Anatomy.of(holder.definition()).columns().keySet(), Set.of("_part", "_partition_id"));
        Optional<List<Partition>> listed = inParts ? Partition.allOf(holder.name(), session) : Optional.empty();
        partitions = listed.orElseGet(() -> List.of(Partition.whole(Rows.count(holder.name(), session))));
        List<String> computed =
                inParts ? Rows.computedOnReading(holder.name(), holder.definition(), session) : List.of();
        hashed = Census.hashable(holder.definition()).stream()
                .filter(column -> !computed.contains(column))
                .toList();
    }

    TableName name() {
        return name;
    }

    List<Partition> partitions() {
        return partitions;
    }

    /** Alike in a later run only if that would read the same rows. */
    String identityOf(Partition partition) {
        UUID origin = holder.uuid() == null || partition.mark().isEmpty() ? UUID.randomUUID() : holder.uuid();
        return Digests.sha256Of(JsonWriter.compact(JsonWriter.strings(List.of(
                        origin.toString(),
                        name.toString(),
                        holder.definition().body(),
                        Sql.names(hashed).text(),
                        partition.id(),
                        partition.mark(),
                        session.server().info().user())))
                .getBytes(UTF_8));
    }

    /** The fingerprint takes a query of its own, so it counts only if both are known to have met the same rows. */
    Slice read(Partition partition, OutputStream out, Job job) throws IOException {
        Optional<Census> before = censusOf(partition);
        var metered = new ProxyOutputStream(out) {
            @Override
            protected void afterWrite(int bytes) {
                job.advance(0, bytes);
            }
        };
        boolean inOrder = merging || !TableEngine.of(holder.definition()).isMergeTree();
        long rows = (inOrder ? Exact.readingInOrder(session) : session)
                .copyOut(columns, Sql.of("??", holder.name(), partition.filter()), metered, job::advance);
        boolean heldStill = partition.hasStillItsParts(holder.name(), session);
        if (heldStill
                && before.filter(census -> rows < census.rows()).isPresent()
                && censusOf(partition).equals(before)) {
            throw new Failure(
                    "Fewer rows of " + name + " arrived than the server counts.",
                    "Check any proxy on the way, and try again.");
        }
        if (heldStill && !partition.masked() && rows < partition.rows()) {
            sawFewer = true;
        }
        return new Slice(
                partition.id(),
                partition.label(),
                rows,
                0,
                partition.mark(),
                before.filter(census -> (merging || census.rows() == rows)
                                && (heldStill || censusOf(partition).equals(before)))
                        .map(Census::fingerprint)
                        .orElse(null));
    }

    boolean isUnalteredAmong(Map<ObjectId, Definition> live) {
        return Optional.ofNullable(live.get(ObjectId.of(holder.name())))
                .filter(now -> Objects.equals(now.uuid(), holder.uuid())
                        && Anatomy.of(now)
                                .columns()
                                .equals(Anatomy.of(holder.definition()).columns()))
                .isPresent();
    }

    SavedRows summary(List<SavedRows.Piece> pieces, boolean hasPolicy) {
        String user = session.server().info().user();
        String warning = sawFewer
                ? "User " + user + " was given fewer rows of " + name + " than it stores: " + SavedRows.PARTIAL
                        + ", and they are not in the backup."
                : hasPolicy
                        ? name + " has a row policy, so the backup holds only the rows that user " + user + " may see."
                        : merging && !Exact.canReadInOrder(session)
                                ? "User " + user + " may not set max_threads, so of two rows of " + name
                                        + " with the same key and version, the other may win after a restore."
                                : "";
        return new SavedRows(
                name,
                columns,
                hashed,
                pieces.stream().filter(piece -> piece.slice().rows() > 0).toList(),
                "",
                warning);
    }

    /** The rows are worth having even if the server has no memory for this. */
    private Optional<Census> censusOf(Partition partition) {
        try {
            return hashed.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Census.of(holder.name(), holder.definition(), hashed, partition.filter(), session));
        } catch (ServerFailure failure) {
            if (failure.kind() != ServerFailure.Kind.REJECTED) {
                throw failure;
            }
            return Optional.empty();
        }
    }
}
