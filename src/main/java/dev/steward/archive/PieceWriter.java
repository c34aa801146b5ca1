package dev.steward.archive;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.job.Job;
import dev.steward.json.JsonWriter;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import dev.steward.storage.Spool;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Writes the pieces of a backup. Each leaves a receipt, by which a later run can take it over if this one is interrupted. */
public final class PieceWriter {
    /** Of the request and the receipts. */
    static final int FORMAT = 2;

    private final BackupObjects objects;
    private final Map<String, Manifest.StoredObject> written;
    private final BackupObjects.Sealed sealing;
    private final AtomicInteger finished = new AtomicInteger();
    private volatile Set<String> present = Set.of();

    /** Sends a piece's bytes, and says what they were. */
    @FunctionalInterface
    public interface Source {
        SavedPartition writeTo(OutputStream out) throws IOException;
    }

    PieceWriter(BackupObjects objects, Map<String, Manifest.StoredObject> written) {
        this.objects = objects.forRows();
        this.written = written;
        sealing = objects.cipher() == null ? BackupObjects.Sealed.NO : BackupObjects.Sealed.YES;
    }

    /** Keeps what it takes to start the same backup again. */
    public void begin(ObjectNode request) {
        objects.storage()
                .write(objects.keys().request(), sealed(Content.of(JsonWriter.compact(request.put("format", FORMAT)))));
        present = Set.copyOf(objects.storage().keys(objects.keys().backup()));
    }

    /** The piece of an earlier run, if there is one. The identity is alike only where the same rows would be read */
    public Optional<SavedRows.Piece> takeOver(String identity) {
        String receipt = objects.keys().receipt(identity);
        try {
            return Optional.of(receipt)
                    .filter(present::contains)
                    .flatMap(key -> objects.readJson(key, sealing))
                    .filter(json -> json.path("format").asInt() <= FORMAT)
                    .filter(json -> present.contains(
                            objects.keys().absolute(json.path("key").asText())))
                    .map(json -> keep(
                            SavedRows.Piece.fromJson(json), json.path("sha256").asText()));
        } catch (DamagedBackup readAgain) {
            return Optional.empty();
        }
    }

    /** If it is spooled, the source writes all of the piece before the storage gets any. */
    public SavedRows.Piece write(
            TableName table,
            String partition,
            String identity,
            List<PendingMutation> pending,
            Instant now,
            boolean spooled,
            Source source) {
        String key = objects.keys().piece(table, partition, identity);
        var sent = new ArrayList<SavedPartition>();
        Content content = sealed(out -> sent.add(source.writeTo(out)));
        Function<Content, Manifest.StoredObject> storing =
                bytes -> Manifest.StoredObject.write(objects.storage(), key, bytes, Job.unwatched());
        Manifest.StoredObject stored = spooled ? Spool.through(content, storing) : storing.apply(content);
        SavedPartition slice = sent.get(0);
        var piece = new SavedRows.Piece(
                new SavedPartition(
                        partition, slice.label(), slice.rows(), stored.size(), slice.mark(), slice.fingerprint()),
                pending,
                objects.keys().relative(key),
                now);
        objects.storage()
                .write(
                        objects.keys().receipt(identity),
                        sealed(Content.of(JsonWriter.compact(
                                piece.toJson().put("sha256", stored.sha256()).put("format", FORMAT)))));
        return keep(piece, stored.sha256());
    }

    /** Whether a later run would have anything to take over. */
    public boolean hasAny() {
        return finished.get() > 0 || present.stream().anyMatch(objects.keys()::isPiece);
    }

    private SavedRows.Piece keep(SavedRows.Piece piece, String sha256) {
        written.put(piece.key(), new Manifest.StoredObject(piece.slice().bytes(), sha256));
        finished.incrementAndGet();
        return piece;
    }

    private Content sealed(Content plain) {
        Cipher cipher = objects.cipher();
        return cipher == null ? plain : cipher.encrypting(plain);
    }
}
