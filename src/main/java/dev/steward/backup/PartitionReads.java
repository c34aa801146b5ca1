package dev.steward.backup;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.PieceWriter;
import dev.steward.archive.SavedRows;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.rows.Mutation;
import dev.steward.rows.Partition;
import dev.steward.rows.PendingMutation;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Saves partitions, each in the cheapest way that is true: as an earlier backup has it, in a group, as slices, or as one piece. */
record PartitionReads(
        Session session,
        PieceWriter writer,
        SliceBackup slices,
        RowFailures failures,
        boolean keepsSecrets,
        Clock clock) {

    /** Returns the pieces of those partitions that it could save. The failures have the reasons for the others. */
    Map<TablePartition, SavedRows.Piece> save(Map<TablePartition, Partition> partitions) {
        var open = new LinkedHashMap<>(partitions);
        var pieces = new ConcurrentHashMap<>(slices.unchangedAmong(open, clock.instant()));
        open.keySet().removeAll(pieces.keySet());
        pieces.putAll(new GroupedRead(session, writer, slices, failures, clock).save(open));
        open.keySet().removeAll(pieces.keySet());
        Parallel.forEach(open.keySet(), RowBackup.AT_ONCE, session.job(), key -> {
            TableReader reader = key.table();
            Partition partition = requireNonNull(open.get(key));
            failures.attempt(
                            reader.name(),
                            () -> slices.read(reader, partition, clock.instant())
                                    .or(() -> inOnePiece(reader, partition)))
                    .flatMap(piece -> piece)
                    .ifPresent(piece -> pieces.put(key, piece));
        });
        return pieces;
    }

    /** A server cuts a stream that the storage holds up. The second try goes through a temporary file. */
    static <T> T spoolingIfBroken(Function<Boolean, T> writing) {
        return ServerFailure.unless(ServerFailure::isOfBrokenStream, () -> writing.apply(false))
                .orElseGet(() -> writing.apply(true));
    }

    private Optional<SavedRows.Piece> inOnePiece(TableReader reader, Partition partition) {
        List<Mutation> unfinished = reader.unfinishedMutations();
        unfinished.stream().findFirst().ifPresent(mutation -> failures.noteMutation(reader.name(), mutation));
        if (unfinished.stream().anyMatch(Mutation::hidesValues)) {
            failures.fail(reader.name(), "The server shows a column as empty in all partitions.");
            return Optional.empty();
        }
        try {
            return Optional.of(pieceOf(reader, partition, unfinished));
        } catch (TableReader.ColumnCleared cleared) {
            failures.fail(reader.name(), cleared.problem());
            return Optional.empty();
        }
    }

    private SavedRows.Piece pieceOf(TableReader reader, Partition partition, List<Mutation> unfinished) {
        Job job = session.job();
        job.describe("Backing up " + reader.name());
        List<PendingMutation> pending = reader.pendingIn(partition, unfinished).stream()
                .map(mutation -> keepsSecrets ? mutation : mutation.withoutCredentials())
                .toList();
        String identity = reader.identityOf(partition, pending);
        Optional<SavedRows.Piece> earlier = writer.reuse(identity);
        if (earlier.isPresent()) {
            job.reduceTotal(partition.rows());
            return earlier.orElseThrow();
        }
        PieceWriter.Source source = out -> reader.read(partition, pending.isEmpty() ? List.of() : unfinished, out, job);
        return spoolingIfBroken(spooled ->
                writer.write(reader.name(), partition.id(), identity, pending, clock.instant(), spooled, source));
    }
}
