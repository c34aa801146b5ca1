package dev.steward.archive;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.json.JsonWriter;
import dev.steward.storage.Content;
import dev.steward.storage.Digests;
import dev.steward.storage.Storage;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.output.ProxyOutputStream;

/**
 * {@code steward.json}: what ch-backup's format has no place for. ch-backup ignores it.
 *
 * @param objects by key within the backup
 * @param chunkSize of its encryption; 0 if it has none
 * @param skipped what should be in the backup and is not
 * @param masked the objects that were written without their credentials
 * @param gaps in sentences, what else it does not hold
 */
public record Manifest(
        SortedMap<String, StoredObject> objects,
        int chunkSize,
        List<String> skipped,
        List<String> masked,
        List<String> gaps) {
    private static final int FORMAT = 1;

    /** What a backup that ch-backup wrote has in its place. */
    static final Manifest NONE = new Manifest(Collections.emptySortedMap(), 0, List.of(), List.of(), List.of());

    public record StoredObject(long size, String sha256) {
        /** The job is advanced by the bytes. */
        static StoredObject write(Storage storage, String key, Content content, Job job) {
            MessageDigest digest = Digests.sha256();
            var size = new AtomicLong();
            storage.write(
                    key,
                    out -> content.writeTo(new ProxyOutputStream(new DigestOutputStream(out, digest)) {
                        @Override
                        protected void afterWrite(int count) {
                            job.throwIfCancelled();
                            size.addAndGet(count);
                            job.advance(count);
                        }
                    }));
            return new StoredObject(size.get(), Digests.hex(digest));
        }
    }

    public long bytes() {
        return objects.values().stream().mapToLong(StoredObject::size).sum();
    }

    String toJson() {
        ObjectNode json = JsonWriter.object().put("format", FORMAT).put("chunk_size", chunkSize);
        ObjectNode byKey = json.putObject("objects");
        objects.forEach(
                (key, object) -> byKey.putObject(key).put("size", object.size()).put("sha256", object.sha256()));
        json.set("skipped", JsonWriter.strings(skipped));
        json.set("masked", JsonWriter.strings(masked));
        json.set("not_held", JsonWriter.strings(gaps));
        return JsonWriter.indented(json) + "\n";
    }

    /** Refuses a file of a backup whose format is later than the one that is known. Without the field, it is the first. */
    static JsonNode requireKnown(String backup, JsonNode json, int known) {
        if (json.path("format").asInt() > known) {
            throw new Failure("A newer Steward wrote backup " + backup + ".", "Upgrade Steward to use it.");
        }
        return json;
    }

    static Manifest fromJson(String backup, JsonNode json) {
        requireKnown(backup, json, FORMAT);
        var objects = new TreeMap<String, StoredObject>();
        json.path("objects")
                .forEachEntry((key, object) -> objects.put(
                        key,
                        new StoredObject(
                                object.path("size").asLong(),
                                object.path("sha256").asText())));
        int chunkSize = json.path("chunk_size").asInt();
        if (objects.isEmpty() || chunkSize < 0 || chunkSize > Cipher.LARGEST_CHUNK) {
            throw new DamagedBackup(backup, "steward.json is not as Steward wrote it");
        }
        return new Manifest(
                objects,
                chunkSize,
                strings(json.path("skipped")),
                strings(json.path("masked")),
                strings(json.path("not_held")));
    }

    static List<String> strings(JsonNode array) {
        return array.isArray() ? array.valueStream().map(JsonNode::asText).toList() : List.of();
    }
}
