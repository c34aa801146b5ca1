package dev.steward.archive.clickhouse;

import static java.util.stream.Collectors.groupingBy;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.files.ChainedCityHash;
import dev.steward.job.Job;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.output.TeeOutputStream;
import org.jspecify.annotations.Nullable;

/** Reads the files that an index lists, from the backup itself and from its bases. */
record StoredFiles(Container own, Bases bases) {
    private static final int LARGEST_TEXT = 64 << 20;

    List<Piece> piecesOf(IndexedFile file) {
        Deque<Piece> pieces = bases.piecesOf(file);
        if (file.storedSize() > 0) {
            pieces.add(new Piece(own, file.storedName(), file.storedSize()));
        }
        return List.copyOf(pieces);
    }

    /** Returns whether the bytes have the file's checksum. Advances the job by them. */
    boolean copy(IndexedFile file, OutputStream out, @Nullable Path stage, Job job) {
        var hash = new ChainedCityHash();
        for (Piece piece : piecesOf(file)) {
            try {
                IOConsumer<InputStream> copying = content -> piece.copy(content, new TeeOutputStream(hash, out), job);
                if (!piece.container().read(piece.member(), stage, job, copying)) {
                    throw damaged(piece, "is missing");
                }
            } catch (IOException damage) {
                throw damaged(piece, Container.faultOf(damage));
            }
        }
        return Fingerprint.of(file.size(), hash.hex()).equals(file.whole());
    }

    /** The containers that hold the pieces of these files, each with its pieces. */
    Map<Container, List<Piece>> piecesByContainer(List<IndexedFile> files) {
        return files.stream().flatMap(file -> piecesOf(file).stream()).collect(groupingBy(Piece::container));
    }

    /** The oldest first. */
    List<Container> containers() {
        var all = new ArrayDeque<>(List.of(own));
        bases.containers().forEach(all::addFirst);
        return List.copyOf(all);
    }

    byte[] bytesOf(IndexedFile file) {
        if (file.size() > LARGEST_TEXT) {
            throw damaged("file " + file.name() + " is too large for what it should hold");
        }
        var bytes = new ByteArrayOutputStream();
        if (!copy(file, bytes, null, Job.unwatched())) {
            throw mismatch(file);
        }
        return bytes.toByteArray();
    }

    DamagedBackup damaged(String fault) {
        return new DamagedBackup(own.name(), fault);
    }

    DamagedBackup damaged(Piece piece, String fault) {
        Container holder = piece.container();
        return damaged(
                "file " + piece.member() + (holder.equals(own) ? "" : " in its base " + holder.name()) + " " + fault);
    }

    DamagedBackup mismatch(IndexedFile file) {
        return damaged("file " + file.name() + " does not have the checksum that the index gives");
    }
}
