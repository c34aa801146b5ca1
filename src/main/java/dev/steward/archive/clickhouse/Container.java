package dev.steward.archive.clickhouse;

import dev.steward.archive.DataPart;
import dev.steward.archive.files.MalformedFile;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.storage.Storage;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** The folder or the archive that holds the stored files of one backup. An IOException from it means that it is damaged. */
interface Container {

    /** Reads many files, batch after batch. */
    @FunctionalInterface
    interface Scan {
        /** It reports each file that is damaged, and passes over each that is missing. */
        void readEach(
                Set<String> members,
                Function<String, IOConsumer<InputStream>> readers,
                BiConsumer<String, IOException> report);

        default void close() {}
    }

    /** The backup's name. */
    String name();

    /** Call it first, and once. Returns false if there is no index. */
    boolean readIndex(IndexReader.Visitor visitor, Job job) throws IOException;

    /**
     * Returns false if there is no such file.
     *
     * @param stage the folder for which the file was announced, if it was
     */
    boolean read(String member, @Nullable Path stage, Job job, IOConsumer<InputStream> reader) throws IOException;

    default Scan scan(Job job) {
        return (members, readers, report) -> Parallel.forEach(members, Storage.PARALLEL_REQUESTS, job, member -> {
            try {
                read(member, null, job, readers.apply(member));
            } catch (IOException damage) {
                report.accept(member, damage);
            }
        });
    }

    /** Whether it can only be read from its start. */
    default boolean isSequential() {
        return false;
    }

    /** Files cost least if they are read in the order of these numbers. */
    default int positionOf(String member) {
        return 0;
    }

    /** As {@link DataPart#announce}, for the pieces of one part that lie here. */
    default long announce(List<Piece> pieces, Path stage) {
        return 0;
    }

    default void withdraw(Path stage) {}

    default boolean isEncrypted() {
        return false;
    }

    /** Continues a sentence that begins with the name of a file. A library's own message says little, and may quote the file. */
    static String faultOf(IOException damage) {
        return damage instanceof MalformedFile
                ? String.valueOf(damage.getMessage())
                : damage instanceof EOFException
                        ? "is cut short"
                        : "cannot be unpacked: it is cut short, or its compressed data is damaged";
    }

    /** A backup's folder that was packed by hand has "./" before each name. */
    static String plainName(String member) {
        return member.startsWith("./") ? member.substring(2) : member;
    }

    /** A fault continues a sentence about the archive. */
    static void readIndexInArchive(InputStream index, IndexReader.Visitor visitor) throws IOException {
        try {
            IndexReader.read(index, visitor);
        } catch (MalformedFile fault) {
            throw new MalformedFile("has an index that " + fault.getMessage());
        }
    }
}
