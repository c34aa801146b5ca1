package dev.steward.archive.clickhouse;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;

/**
 * Tells damage from a known quirk among files that do not have their checksums. For a part on an object-storage disk, the server
 * records a hash of the object's key for each file that {@code checksums.txt} does not cover. Then all of those differ at once.
 */
final class Mismatches {
    private static final Set<String> UNCOVERED = Set.of(
            "checksums.txt",
            "columns.txt",
            "columns_substreams.txt",
            "default_compression_codec.txt",
            "metadata_version.txt");

    private Mismatches() {}

    static List<IndexedFile> damagedAmong(List<IndexedFile> mismatched) {
        Set<String> names = mismatched.stream().map(IndexedFile::name).collect(toSet());
        return mismatched.stream()
                .filter(file -> !UNCOVERED.contains(file.leaf())
                        || !names.contains(file.folder() + "checksums.txt")
                        || !names.contains(file.folder() + "columns.txt")
                        || !names.contains(file.folder() + "default_compression_codec.txt"))
                .toList();
    }
}
