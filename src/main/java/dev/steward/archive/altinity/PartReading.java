package dev.steward.archive.altinity;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.steward.archive.files.ChainedCityHash;
import dev.steward.archive.files.ColumnList;
import dev.steward.archive.files.MalformedFile;
import dev.steward.archive.files.PartChecksums;
import dev.steward.archive.files.Sink;
import dev.steward.job.Job;
import dev.steward.text.Amounts;
import dev.steward.text.Utf8;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.TeeInputStream;
import org.jspecify.annotations.Nullable;

/** Takes the files of one part as they are read, and then compares them with the part's own checksums. */
final class PartReading {
    private static final String PROJECTION = ".proj";
    private static final Pattern FILE_NAME = Pattern.compile("([^/]+/)*(?!\\.{1,2}$)[^/\\\\:\\p{Cntrl}]{1,255}");

    /**
     * @param fault continues a sentence that begins with the part; empty if the part is whole
     * @param hasProjections whether its checksums name projections, which the tool may have skipped
     */
    record Result(String fault, boolean hasProjections, ColumnList columns) {
        static Result of(String fault) {
            return new Result(fault, false, ColumnList.NONE);
        }
    }

    /** Gives the content of a file from what the backup stores for it. */
    interface Contents {
        Contents AS_STORED = (file, stored, job) -> CloseShieldInputStream.wrap(stored);

        InputStream of(String file, InputStream stored, Job job) throws IOException;
    }

    private final @Nullable Path destination;
    private final Contents contents;
    private final SortedMap<String, PartChecksums.Checksum> found = new TreeMap<>();

    /** By the folder, which is empty for the part itself and ends with a slash for a projection. */
    private final SortedMap<String, Optional<Map<String, PartChecksums.Checksum>>> lists = new TreeMap<>();

    private ColumnList columns = ColumnList.NONE;
    private boolean encrypted;

    /** With a destination, it also writes the files there, except those of projections. */
    PartReading(@Nullable Path destination, Contents contents) {
        this.destination = destination;
        this.contents = contents;
    }

    /** Advances the job by the file's bytes. */
    void add(String file, InputStream stored, Job job) throws IOException {
        if (file.length() > 1000
                || !FILE_NAME.matcher(file).matches()
                || List.of(file.split("/")).contains("..")) {
            throw new MalformedFile("has a name that no file of a part can have");
        }
        if (found.containsKey(file)) {
            throw new MalformedFile("holds the file " + file + " twice");
        }
        try (InputStream content = contents.of(file, stored, job)) {
            take(file, content, job);
        }
    }

    /** The size of the files so far. */
    long bytes() {
        return found.values().stream().mapToLong(PartChecksums.Checksum::size).sum();
    }

    private void take(String file, InputStream content, Job job) throws IOException {
        String folder = file.substring(0, file.lastIndexOf('/') + 1);
        InputStream bytes = new ProxyInputStream(content) {
            @Override
            protected void afterRead(int count) {
                job.advance(Math.max(0, count));
            }
        };
        if (file.equals(folder + PartChecksums.FILE)) {
            byte[] list = bytes.readNBytes(PartChecksums.LARGEST);
            encrypted |= new String(list, 0, Math.min(3, list.length), US_ASCII).equals("ENC");
            lists.put(folder, PartChecksums.parse(list));
            bytes = new ByteArrayInputStream(list);
        } else if (file.equals(ColumnList.COLUMNS) || file.equals(ColumnList.SUBSTREAMS)) {
            byte[] list = bytes.readNBytes(PartChecksums.LARGEST);
            columns = file.equals(ColumnList.COLUMNS)
                    ? new ColumnList(Utf8.decode(list), columns.substreams())
                    : new ColumnList(columns.columns(), Utf8.decode(list));
            bytes = new ByteArrayInputStream(list);
        }
        var hash = new ChainedCityHash();
        long size = destination == null || !folder.isEmpty()
                ? Sink.copy(bytes, hash)
                : Sink.copy(new TeeInputStream(bytes, hash), destination.resolve(file));
        found.put(file, new PartChecksums.Checksum(size, hash.hex()));
    }

    /** @param declared the size of all its files; 0 if the backup does not record it */
    Result finish(long declared) {
        if (found.isEmpty()) {
            return Result.of("is missing");
        }
        if (encrypted) {
            return Result.of("comes from an encrypted disk, and cannot be read without the key of that disk");
        }
        for (String file : List.of(PartChecksums.FILE, ColumnList.COLUMNS)) {
            if (!found.containsKey(file)) {
                return Result.of("lacks the file " + file);
            }
        }
        boolean hasProjections = false;
        boolean lacksProjections = false;
        for (var list : lists.entrySet()) {
            if (list.getValue().isEmpty()) {
                return Result.of("has a damaged " + list.getKey() + PartChecksums.FILE);
            }
            for (var listed : new TreeMap<>(list.getValue().get()).entrySet()) {
                String file = list.getKey() + listed.getKey();
                if (file.endsWith(PROJECTION)) {
                    hasProjections = true;
                    lacksProjections |= !lists.containsKey(file + "/");
                } else if (!listed.getValue().equals(found.get(file))) {
                    return Result.of(difference(file, listed.getValue()));
                }
            }
        }
        long size = bytes();
        if (size < declared && !lacksProjections) {
            return Result.of(
                    "has " + Amounts.count(size, "byte") + ", and the backup declares " + Amounts.number(declared));
        }
        return new Result("", hasProjections, columns);
    }

    private String difference(String file, PartChecksums.Checksum listed) {
        PartChecksums.Checksum actual = found.get(file);
        if (actual == null) {
            return "lacks the file " + file;
        }
        return actual.size() == listed.size()
                ? "has a file " + file + " that does not match its checksum"
                : "has a file " + file + " of " + Amounts.count(actual.size(), "byte") + ", which must have "
                        + Amounts.number(listed.size());
    }
}
