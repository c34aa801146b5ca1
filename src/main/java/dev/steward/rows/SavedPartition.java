package dev.steward.rows;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.JsonWriter;
import dev.steward.text.Amounts;
import java.util.Collection;
import java.util.HexFormat;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one partition in a backup. It is the unit that is chosen, checked and resumed.
 *
 * @param partition its ID; empty for all of a table
 * @param label the value of the partition key, where it is known
 * @param rows {@link #UNCOUNTED} for data parts that have not been read yet
 * @param bytes in the backup
 * @param mark the {@link Partition#mark} of the table that it was taken from
 * @param fingerprint null where none could be taken
 */
public record SavedPartition(
        String partition,
        String label,
        long rows,
        long bytes,
        String mark,
        @Nullable Long fingerprint) {
    public static final long UNCOUNTED = -1;

    public static long rowsIn(Collection<SavedPartition> slices) {
        return slices.stream().anyMatch(slice -> slice.rows == UNCOUNTED)
                ? UNCOUNTED
                : slices.stream().mapToLong(SavedPartition::rows).sum();
    }

    public static long bytesIn(Collection<SavedPartition> slices) {
        return slices.stream().mapToLong(SavedPartition::bytes).sum();
    }

    /** Fingerprints add up, and may overflow as they do. */
    public static OptionalLong fingerprintOf(Collection<SavedPartition> slices) {
        return slices.stream().anyMatch(slice -> slice.fingerprint == null)
                ? OptionalLong.empty()
                : OptionalLong.of(slices.stream()
                        .mapToLong(slice -> requireNonNull(slice.fingerprint))
                        .sum());
    }

    /** "1,200 rows, 34 kB", or as much as is known. */
    public static String extentOf(Collection<SavedPartition> slices) {
        long rows = rowsIn(slices);
        return (rows == UNCOUNTED ? "" : Amounts.count(rows, "row") + ", ") + Amounts.bytes(bytesIn(slices));
    }

    public static SavedPartition fromJson(JsonNode json) {
        return new SavedPartition(
                json.path("partition").asText(),
                json.path("label").asText(),
                json.path("rows").asLong(),
                json.path("bytes").asLong(),
                json.path("mark").asText(),
                json.path("fingerprint").isTextual()
                        ? Long.valueOf(HexFormat.fromHexDigitsToLong(
                                json.path("fingerprint").textValue()))
                        : null);
    }

    public ObjectNode toJson() {
        return JsonWriter.object()
                .put("partition", partition)
                .put("label", label)
                .put("rows", rows)
                .put("bytes", bytes)
                .put("mark", mark)
                .put("fingerprint", fingerprint == null ? null : HexFormat.of().toHexDigits(fingerprint.longValue()));
    }

    public SavedPartition counted(long actualRows, @Nullable Long actualFingerprint) {
        return new SavedPartition(partition, label, actualRows, bytes, mark, actualFingerprint);
    }
}
