package dev.steward.rows;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.JsonRecords;
import dev.steward.text.Amounts;
import java.util.Collection;
import java.util.HexFormat;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one partition in a backup. Rows are selected, checked and resumed by partition.
 *
 * @param partition its ID; empty for a whole table
 * @param label the value of the partition key, if it is known
 * @param rows {@link #UNCOUNTED} for data parts that have not been read yet
 * @param bytes the size in the backup
 * @param partsSignature the {@link Partition#partsSignature} of the live partition that was saved
 * @param fingerprint null if none could be taken
 */
public record SavedPartition(
        String partition,
        String label,
        long rows,
        long bytes,
        String partsSignature,
        @Nullable Long fingerprint) {
    public static final long UNCOUNTED = -1;

    public static SavedPartition uncounted(String partition, String label, long bytes) {
        return new SavedPartition(partition, label, UNCOUNTED, bytes, "", null);
    }

    public static long rowsIn(Collection<SavedPartition> partitions) {
        return partitions.stream().anyMatch(saved -> saved.rows == UNCOUNTED)
                ? UNCOUNTED
                : partitions.stream().mapToLong(SavedPartition::rows).sum();
    }

    public static long bytesIn(Collection<SavedPartition> partitions) {
        return partitions.stream().mapToLong(SavedPartition::bytes).sum();
    }

    /** The fingerprint of several partitions is the sum of their fingerprints. Overflow is intended. */
    public static OptionalLong fingerprintOf(Collection<SavedPartition> partitions) {
        return partitions.stream().anyMatch(saved -> saved.fingerprint == null)
                ? OptionalLong.empty()
                : OptionalLong.of(partitions.stream()
                        .mapToLong(saved -> requireNonNull(saved.fingerprint))
                        .sum());
    }

    /** For example "1,200 rows, 34 kB". The rows are left out if they have not been counted. */
    public static String sizeInWords(Collection<SavedPartition> partitions) {
        long rows = rowsIn(partitions);
        return (rows == UNCOUNTED ? "" : Amounts.count(rows, "row") + ", ") + Amounts.bytes(bytesIn(partitions));
    }

    /** Journals hold a digest of this JSON, so its fields and their order must not change. The fingerprint is in hexadecimal. */
    private record Stored(
            String partition,
            String label,
            long rows,
            long bytes,
            String mark,
            @JsonSetter(nulls = Nulls.SET) @Nullable String fingerprint) {}

    public static SavedPartition fromJson(JsonNode json) {
        Stored stored = JsonRecords.read(json, Stored.class);
        Long sum = stored.fingerprint == null ? null : Long.valueOf(HexFormat.fromHexDigitsToLong(stored.fingerprint));
        return new SavedPartition(stored.partition, stored.label, stored.rows, stored.bytes, stored.mark, sum);
    }

    public ObjectNode toJson() {
        String digits = fingerprint == null ? null : HexFormat.of().toHexDigits(fingerprint.longValue());
        return JsonRecords.toJson(new Stored(partition, label, rows, bytes, partsSignature, digits));
    }

    public SavedPartition counted(long actualRows, @Nullable Long actualFingerprint) {
        return new SavedPartition(partition, label, actualRows, bytes, partsSignature, actualFingerprint);
    }

    /** With the rows and the fingerprint of these together. */
    public SavedPartition summing(Collection<SavedPartition> all) {
        OptionalLong sum = fingerprintOf(all);
        return counted(rowsIn(all), sum.isPresent() ? Long.valueOf(sum.getAsLong()) : null);
    }
}
