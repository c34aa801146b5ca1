package dev.steward.archive.chbackup;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.steward.archive.BackupKey;
import dev.steward.archive.BackupScope;
import dev.steward.archive.BackupStore;
import dev.steward.archive.Coverage;
import dev.steward.archive.Omission;
import dev.steward.archive.SavedCluster;
import dev.steward.archive.chbackup.BackupFiles.Encrypted;
import dev.steward.archive.files.MalformedFile;
import dev.steward.clickhouse.ShardPosition;
import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import dev.steward.storage.Digests;
import dev.steward.storage.Spool;
import dev.steward.storage.Storage;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.commons.io.output.ProxyOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code steward.json}: what ch-backup's format has no place for. It is never encrypted, and ch-backup ignores it.
 *
 * @param chunkSize of the backup's encryption; 0 if it is not encrypted
 * @param objects the size and digest of each file, by its key within the backup. A shared slice has its key within the repository.
 * @param scope null in format 1
 */
record Manifest(
        int format,
        int chunkSize,
        Map<String, StoredObject> objects,
        List<String> skipped,
        List<String> masked,
        List<String> notHeld,
        @Nullable Scope scope) {
    /** Stands in for the manifest of a backup that ch-backup wrote. */
    static final Manifest NONE = new Manifest(StewardFiles.FORMAT, 0, Map.of(), List.of(), List.of(), List.of(), null);

    record StoredObject(long size, String sha256) {
        /** Advances the job by the bytes written. */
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

        /** If the rows are spooled, all of them go to a temporary file before the storage gets any. */
        static StoredObject writeRows(Storage storage, String key, Content rows, boolean spooled) {
            Function<Content, StoredObject> storing = bytes -> write(storage, key, bytes, Job.unwatched());
            return spooled ? Spool.through(rows, storing) : storing.apply(rows);
        }
    }

    record Scope(
            String user,
            String serverId,
            boolean everything,
            List<String> databases,
            List<String> excluded,
            List<String> detached,
            List<String> unsaved,
            List<Omitted> omissions,
            @Nullable ShardPosition shard,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            SavedCluster cluster) {
        static Scope of(BackupScope scope) {
            return new Scope(
                    scope.user(),
                    scope.serverId(),
                    scope.everything(),
                    scope.databases(),
                    scope.excluded().stream().map(TableName::toString).toList(),
                    scope.detached().stream().map(TableName::toString).toList(),
                    scope.unsaved(),
                    scope.omissions().stream().map(Omitted::of).toList(),
                    scope.position(),
                    scope.cluster());
        }

        BackupScope toScope() {
            return new BackupScope(
                    user,
                    serverId,
                    everything,
                    databases,
                    excluded.stream().map(TableName::parse).toList(),
                    detached.stream().map(TableName::parse).toList(),
                    unsaved,
                    omissions.stream().map(Omitted::toOmission).toList(),
                    requireNonNullElse(shard, ShardPosition.UNKNOWN),
                    cluster);
        }
    }

    record Omitted(
            String what,
            String group,
            String database,
            String name,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) int shard) {
        static Omitted of(Omission omission) {
            ObjectId id = omission.id();
            return new Omitted(
                    omission.kind().name().toLowerCase(Locale.ROOT),
                    id.group().name().toLowerCase(Locale.ROOT),
                    id.database(),
                    id.name(),
                    omission.shard());
        }

        Omission toOmission() {
            return new Omission(
                    Omission.Kind.valueOf(what.toUpperCase(Locale.ROOT)),
                    new ObjectId(ObjectId.Group.valueOf(group.toUpperCase(Locale.ROOT)), database, name),
                    shard);
        }
    }

    static Manifest of(int format, Map<String, StoredObject> objects, int chunkSize, Coverage coverage) {
        Scope scope = Optional.ofNullable(coverage.scope()).map(Scope::of).orElse(null);
        return new Manifest(format, chunkSize, objects, coverage.skipped(), coverage.masked(), coverage.gaps(), scope);
    }

    /** Empty if the backup has no such file. */
    static Optional<Manifest> read(BackupStore store, String backup) {
        BackupFiles files = BackupFiles.of(store, backup);
        return files.readOwn(files.paths().manifest(), Encrypted.NO, Manifest.class, Manifest::requireValid);
    }

    /** Refuses values that Steward never writes. */
    Manifest requireValid() throws MalformedFile {
        try {
            toCoverage();
            if (!objects.isEmpty() && chunkSize >= 0 && chunkSize <= BackupKey.LARGEST_CHUNK) {
                return this;
            }
        } catch (IllegalArgumentException | BadInput malformed) {
            // Reported below.
        }
        throw new MalformedFile("is not as Steward wrote it");
    }

    Coverage toCoverage() {
        Set<String> groups = objects.keySet().stream()
                .filter(key -> key.startsWith("metadata/"))
                .collect(toSet());
        return new Coverage(skipped, masked, notHeld, scope == null ? null : scope.toScope(), groups);
    }

    long totalSize() {
        return objects.values().stream().mapToLong(StoredObject::size).sum();
    }
}
