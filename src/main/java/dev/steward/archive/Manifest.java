package dev.steward.archive;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.json.JsonWriter;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import dev.steward.storage.Digests;
import dev.steward.storage.Storage;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.output.ProxyOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code steward.json}: what ch-backup's format has no place for. ch-backup ignores it.
 *
 * @param objects by key within the backup
 * @param chunkSize of its encryption; 0 if it has none
 * @param skipped what should be in the backup and is not
 * @param masked the objects that were written without their credentials
 * @param gaps in sentences, what else it does not hold
 * @param scope null in format 1
 */
public record Manifest(
        SortedMap<String, StoredObject> objects,
        int chunkSize,
        List<String> skipped,
        List<String> masked,
        List<String> gaps,
        @Nullable BackupScope scope) {
    private static final int FORMAT = 2;

    /** What a backup that ch-backup wrote has in its place. */
    static final Manifest NONE = new Manifest(Collections.emptySortedMap(), 0, List.of(), List.of(), List.of(), null);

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

    /** What this backup could not see or save, and an earlier one of the same selection may hold. Empty if it can stand in for that one. */
    public Optional<String> lackBeside(Manifest earlier) {
        if (scope == null) {
            // Format 1 does not tell a database that was dropped from one that its user no longer saw.
            return Optional.of("something")
                    .filter(any ->
                            !statementKeys().containsAll(earlier.statementKeys()) || !earlier.gaps.containsAll(gaps));
        }
        Set<Omission> shared = Set.copyOf(earlier.scope == null ? List.of() : earlier.scope.omissions());
        return scope.omissions().stream()
                .filter(omission -> !shared.contains(omission))
                .findFirst()
                .map(Omission::toString);
    }

    public List<TableName> detached() {
        return scope == null ? List.of() : scope.detached();
    }

    String toJson() {
        ObjectNode json = JsonWriter.object().put("format", FORMAT).put("chunk_size", chunkSize);
        ObjectNode byKey = json.putObject("objects");
        objects.forEach(
                (key, object) -> byKey.putObject(key).put("size", object.size()).put("sha256", object.sha256()));
        json.set("skipped", JsonWriter.strings(skipped));
        json.set("masked", JsonWriter.strings(masked));
        json.set("not_held", JsonWriter.strings(gaps));
        json.set("scope", scope == null ? null : scope.toJson());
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
                strings(json.path("not_held")),
                scopeIn(backup, json));
    }

    private static @Nullable BackupScope scopeIn(String backup, JsonNode json) {
        try {
            return json.path("scope").isObject() ? BackupScope.fromJson(json.path("scope")) : null;
        } catch (IllegalArgumentException | BadInput malformed) {
            throw new DamagedBackup(backup, "steward.json is not as Steward wrote it");
        }
    }

    private List<String> statementKeys() {
        return objects.keySet().stream()
                .filter(key -> key.startsWith("metadata/"))
                .toList();
    }

    static List<String> strings(JsonNode array) {
        return array.isArray() ? array.valueStream().map(JsonNode::asText).toList() : List.of();
    }
}
