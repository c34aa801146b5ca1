package dev.steward.archive.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.files.ColumnList;
import dev.steward.archive.files.PartChecksums;
import dev.steward.text.Percent;
import dev.steward.text.Utf8;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Judges the files of one folder as they are read. The index has no checksum of its own, so it must agree with the list that a
 * part has in {@code checksums.txt}, and a Log or Memory table in {@code sizes.json}.
 *
 * <p>For a part on an object-storage disk, the server records a hash of the object's key for each file that {@code checksums.txt}
 * does not cover. That is believed only if all of those files differ from the index, and the content of each is sound.
 */
final class FolderCheck {
    static final String SIZES = "sizes.json";
    static final Set<String> UNCOVERED = Set.of(
            PartChecksums.FILE,
            ColumnList.COLUMNS,
            ColumnList.SUBSTREAMS,
            "default_compression_codec.txt",
            "metadata_version.txt");

    private static final Pattern CODEC = Pattern.compile("CODEC\\([\\w(), ]+\\)");
    private static final Pattern SUBSTREAMS_LINE =
            Pattern.compile("columns substreams version: \\d+|\\d+ columns:|\\d+ substreams for column .+:|\\t[!-~]+");

    private static final Pattern SIZE_ENTRY = Pattern.compile("\"([\\w%]+)\":\\{\"size\":\"(\\d{1,18})\"}");

    private final StoredFiles stored;
    private final List<IndexedFile> files;
    private final Predicate<String> fitsStatement;

    /** The files that do not have their checksums, and whether the content of each is sound all the same. */
    private final Map<IndexedFile, Boolean> mismatched = new HashMap<>(0);

    private final List<String> faults = new ArrayList<>(0);

    /** @param fitsStatement judges the text of {@code columns.txt} */
    FolderCheck(StoredFiles stored, List<IndexedFile> files, Predicate<String> fitsStatement) {
        this.stored = stored;
        this.files = files;
        this.fitsStatement = fitsStatement;
    }

    static boolean needsContentOf(IndexedFile file) {
        return (UNCOVERED.contains(file.leaf()) || file.leaf().equals(SIZES)) && file.size() <= PartChecksums.LARGEST;
    }

    /** @param content empty unless {@link #needsContentOf} the file */
    synchronized void take(IndexedFile file, byte[] content, boolean hasChecksum) {
        if (file.encryptedByDisk()) {
            // The checksum of such a file may be that of its plain bytes.
            if (!hasChecksum) {
                mismatched.put(file, true);
            }
        } else if (file.leaf().equals(PartChecksums.FILE)) {
            Optional<Map<String, PartChecksums.Checksum>> list = PartChecksums.parse(content);
            list.ifPresent(listed -> compare(
                    file, listed, (found, sum) -> found.whole().equals(Fingerprint.of(sum.size(), sum.hash()))));
            if (!hasChecksum) {
                mismatched.put(file, list.isPresent());
            } else if (list.isEmpty()) {
                faults.add("file " + file.name() + " is not a list of checksums");
            }
        } else if (!hasChecksum) {
            mismatched.put(file, isSound(file.leaf(), Utf8.decode(content)));
        } else if (file.leaf().equals(SIZES)) {
            var sizes = new HashMap<String, Long>();
            for (Matcher entry = SIZE_ENTRY.matcher(new String(content, UTF_8)); entry.find(); ) {
                sizes.putIfAbsent(Percent.decoded(entry.group(1)), Long.valueOf(entry.group(2)));
            }
            compare(file, sizes, (found, size) -> found.size() == size);
        }
    }

    synchronized List<DamagedBackup> damage() {
        return Stream.concat(
                        mismatched.keySet().stream()
                                .filter(file -> !isExcused(file))
                                .sorted(Comparator.comparing(IndexedFile::leaf))
                                .map(stored::mismatch),
                        faults.stream().sorted().map(stored::damaged))
                .toList();
    }

    /** How many files have a checksum that cannot be compared with their bytes. */
    synchronized long unchecked() {
        return mismatched.keySet().stream().filter(this::isExcused).count();
    }

    private boolean isExcused(IndexedFile file) {
        return file.encryptedByDisk()
                || (mismatched.getOrDefault(file, false)
                        && mismatched.keySet().stream()
                                .anyMatch(other -> other.leaf().equals(PartChecksums.FILE))
                        && files.stream()
                                .filter(other -> UNCOVERED.contains(other.leaf()) && other.size() > 0)
                                .allMatch(mismatched::containsKey));
    }

    private boolean isSound(String leaf, String text) {
        return switch (leaf) {
            case ColumnList.COLUMNS -> fitsStatement.test(text);
            case ColumnList.SUBSTREAMS ->
                text.endsWith("\n") && text.lines().allMatch(SUBSTREAMS_LINE.asMatchPredicate());
            case "default_compression_codec.txt" -> CODEC.matcher(text).matches();
            case "metadata_version.txt" -> text.matches("\\d+");
            default -> false;
        };
    }

    private <T> void compare(IndexedFile list, Map<String, T> listed, BiPredicate<IndexedFile, T> agree) {
        var indexed = new HashMap<String, IndexedFile>();
        files.forEach(file -> indexed.put(file.leaf(), file));
        listed.forEach((leaf, expected) -> {
            IndexedFile found = indexed.get(leaf);
            // A projection is a folder, which a backup may leave out.
            if (found == null && !leaf.endsWith(".proj")) {
                faults.add("its index lacks the file " + list.folder() + leaf + ", which " + list.leaf() + " lists");
            } else if (found != null && !agree.test(found, expected)) {
                faults.add("its index and " + list.leaf() + " do not agree on the file " + found.name());
            }
        });
    }
}
