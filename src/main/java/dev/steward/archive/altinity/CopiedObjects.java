package dev.steward.archive.altinity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.steward.archive.files.MalformedFile;
import dev.steward.job.Job;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files of a part on an object-storage disk are pointers. This gives their content, from the copies that the tool has made.
 *
 * @param folder holds the copies of one backup and disk
 */
record CopiedObjects(StoredFiles files, String folder) implements PartReading.Contents {
    private static final int LARGEST_POINTER = 1 << 16;

    /** The version, the number of objects, their size, and then the size and the key of the object. A file of a part has at most one. */
    private static final Pattern POINTER =
            Pattern.compile("([1-5])\\s+(?:0\\s+0|1\\s+(\\d{1,18})\\s+\\2\\s+(\\S+))\\s");

    @Override
    public InputStream of(String file, InputStream stored, Job job) throws IOException {
        // The server adds this file for its own use, and it is no pointer.
        if (file.endsWith("frozen_metadata.txt")) {
            return InputStream.nullInputStream();
        }
        Matcher pointer = POINTER.matcher(new String(stored.readNBytes(LARGEST_POINTER), UTF_8));
        if (!pointer.lookingAt()) {
            throw new MalformedFile("does not point to one object for the file " + file);
        }
        long size = Long.parseLong(requireNonNullElse(pointer.group(2), "0"));
        if (size == 0) {
            return InputStream.nullInputStream();
        }
        // Versions 1 and 5 have the whole key, of which the tool keeps the last two segments.
        String path = pointer.group(3);
        String key = folder + "/"
                + (pointer.group(1).matches("[15]")
                        ? path.substring(path.lastIndexOf('/', path.lastIndexOf('/') - 1) + 1)
                        : path);
        String subject =
                "points to the object " + key + " in " + files.storage().location();
        return StoredFiles.limited(
                files.open(key, job).orElseThrow(() -> new MalformedFile(subject + ", which is missing")),
                size,
                subject + ", which is longer than the pointer says");
    }
}
