package dev.steward.archive.altinity;

import dev.steward.archive.DataPart;
import dev.steward.archive.files.MalformedFile;
import dev.steward.job.Job;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The place where the files of one part are stored. */
interface PartSource {
    /** The key of its folder or archive, for messages. */
    String place();

    /** Reads and checks all files, and writes them to the destination if there is one. Advances the job by their bytes. */
    PartReading.Result read(@Nullable Path destination, Job job);

    /** As {@link DataPart#announce}. */
    default long announce(Path folder) {
        return 0;
    }

    /**
     * A part of a local backup, or of a remote backup in the directory format.
     *
     * @param declared as in {@link PartReading#finish}
     */
    record Folder(StoredFiles files, PartReading.Contents contents, String place, long declared) implements PartSource {
        @Override
        public PartReading.Result read(@Nullable Path destination, Job job) {
            var reading = new PartReading(destination, contents);
            for (String file : files.namesIn(place)) {
                files.visit(place + "/" + file, job, content -> reading.add(file, content, job));
            }
            return reading.finish(declared);
        }
    }

    /**
     * A part that has an archive of its own.
     *
     * @param largest the most bytes that its files may have together
     */
    record Archive(
            StoredFiles files,
            PartReading.Contents contents,
            String place,
            Compression compression,
            String part,
            long declared,
            long largest)
            implements PartSource {
        @Override
        public PartReading.Result read(@Nullable Path destination, Job job) {
            var reading = new PartReading(destination, contents);
            files.unpack(place, compression, largest, job, (name, size, content) -> {
                if (!name.startsWith(part + "/")) {
                    throw new MalformedFile("holds a file that does not belong to part " + part);
                }
                reading.add(name.substring(part.length() + 1), content, job);
            });
            return reading.finish(declared);
        }
    }
}
