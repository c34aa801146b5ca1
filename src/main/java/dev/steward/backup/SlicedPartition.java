package dev.steward.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.steward.archive.SavedRows;
import dev.steward.archive.Slice;
import dev.steward.archive.SliceWriter;
import dev.steward.job.Job;
import dev.steward.rows.Partition;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.SavedPartition;
import dev.steward.rows.SliceColumn;
import dev.steward.rows.SliceScan;
import dev.steward.rows.ValueRange;
import dev.steward.storage.Digests;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A partition that is saved as slices, and what earlier backups hold of it. If that is not enough, a {@link SlicedRead} reads the rest.
 *
 * @param partsTellAll whether the same data parts are certain to give the same rows
 */
record SlicedPartition(SliceBackup backup, TableReader reader, SliceScan scan, Partition listed, boolean partsTellAll) {

    /** Slices that were cut by one column, and do not overlap. */
    record Known(SliceColumn column, List<Slice> slices) {}

    SliceCuts cuts() {
        return new SliceCuts(reader.holder(), listed, backup.sizes(), scan.session());
    }

    /** The piece that an earlier backup made of the same data parts. It takes no request to the server. */
    Optional<SavedRows.Piece> unchanged(Instant now) {
        Optional<SavedRows.Piece> same = partsTellAll ? backup.writer().unchanged(originOf(listed)) : Optional.empty();
        same.ifPresent(any -> scan.session().job().reduceTotal(listed.rows()));
        return same.map(piece -> new SavedRows.Piece(piece.partition(), List.of(), piece.files(), now, piece.origin()));
    }

    /** Whether the partition is one slice, whose rows stay the same for as long as its parts do. */
    boolean isOneSlice() {
        return partsTellAll && !listed.masked() && cuts().isTooSmallToCut();
    }

    /** The known slice that has the whole partition. */
    Optional<Slice> knownWith(SliceScan.Tally tally) {
        Known known = known();
        return known.slices.stream()
                .filter(slice -> known.column.equals(SliceColumn.NONE) && slice.holds(tally))
                .findFirst();
    }

    /** For a {@link GroupedRead}, which must prove that the partition has not changed since the tally. Empty if it evidently has. */
    Optional<SavedRows.Piece> asOneSlice(
            SliceScan.Tally tally, Optional<RowChecksum> checksum, SliceWriter.Source rows, Instant now) {
        Job job = scan.session().job();
        Optional<Slice> same = knownWith(tally);
        same.ifPresent(any -> job.reduceTotal(listed.rows()));
        var proof =
                new Slice.Proof(scan.basis(), SliceColumn.NONE.name(), ValueRange.ALL, tally.hash(), tally.checksum());
        Slice slice =
                same.orElseGet(() -> backup.write(reader, listed, true, rows).provenBy(proof));
        if (slice.rows() != tally.rows() || slice.rows() != listed.rows()) {
            job.reduceTotal(-slice.rows());
            return Optional.empty();
        }
        Long fingerprint = checksum.map(RowChecksum::fingerprint).orElse(null);
        return Optional.of(pieceOf(List.of(slice), listed, fingerprint, originOf(listed), now));
    }

    /** Of slices that overlap, or that were cut by different columns, it takes the newer. */
    Known known() {
        String basis = scan.basis();
        var columns = new ArrayList<>(List.of(SliceColumn.NONE));
        columns.addAll(SliceColumn.allOf(reader.holder().definition()));
        var taken = new ArrayList<Slice>();
        for (Slice slice : backup.writer().known(reader.name(), listed.id())) {
            Slice.Proof proof = requireNonNull(slice.proof());
            Optional<SliceColumn> column = columns.stream()
                    .filter(own -> proof.basis().equals(basis) && own.name().equals(proof.column()))
                    .filter(own -> own.accepts(proof.range()))
                    .filter(own -> taken.stream().noneMatch(other -> own.overlap(other.range(), proof.range())))
                    .findFirst();
            if (column.isPresent()) {
                columns.retainAll(List.of(column.orElseThrow()));
                taken.add(slice);
            }
        }
        return new Known(columns.get(0), taken);
    }

    String originOf(Partition partition) {
        String origin =
                String.join(" ", scan.session().serverId(), scan.basis(), reader.identityOf(partition, List.of()));
        return Digests.sha256Of(origin.getBytes(UTF_8));
    }

    static SavedRows.Piece pieceOf(
            List<Slice> slices, Partition partition, @Nullable Long checksum, String origin, Instant now) {
        long rows = Slice.rowsIn(slices);
        var saved = new SavedPartition(
                partition.id(), partition.label(), rows, Slice.bytesIn(slices), partition.partsSignature(), checksum);
        return new SavedRows.Piece(saved, List.of(), slices, now, origin);
    }
}
