package dev.steward.storage;

import static java.util.Objects.requireNonNullElse;

import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Storage under a prefix of an S3 bucket. */
public final class S3Storage implements Storage {
    private static final String CLAIM = "steward-claim-";
    private static final int RANGE_NOT_SATISFIABLE = 416;

    private final CompletableFuture<S3Client> building;
    private final String bucket;
    private final String root;

    /** Takes {@code s3://bucket/prefix}. */
    public S3Storage(String location, S3Settings settings, Map<String, String> environment) {
        Matcher parts = Pattern.compile("s3://([\\w.-]{3,255})(?:/+(.*?)/*)?").matcher(location);
        if (!parts.matches()) {
            throw new BadInput(
                    "This is not the address of a bucket.",
                    "Write s3://bucket/prefix. Keys and the endpoint are given apart from it.");
        }
        bucket = parts.group(1);
        root = requireNonNullElse(parts.group(2), "");
        building = S3Clients.start(settings, environment);
    }

    @Override
    public String location() {
        return "s3://" + bucket + (root.isEmpty() ? "" : "/" + root);
    }

    @Override
    public String rootName() {
        return root;
    }

    @Override
    public Top top() {
        var prefixes = new ArrayList<String>();
        var files = new ArrayList<String>();
        list("", "/", page -> {
            page.commonPrefixes()
                    .forEach(common -> prefixes.add(keyOf(common.prefix()).replaceFirst("/$", "")));
            page.contents().forEach(object -> files.add(keyOf(object.key())));
        });
        prefixes.removeIf(String::isEmpty);
        files.removeIf(key -> key.isEmpty() || key.contains("/"));
        return new Top(prefixes, files);
    }

    @Override
    public List<String> keys(String prefix) {
        return List.copyOf(sizes(prefix).keySet());
    }

    @Override
    public Map<String, Long> sizes(String prefix) {
        Map<String, Long> sizes = sizesWithMarkers(prefix);
        sizes.keySet().removeIf(S3Storage::isMarker);
        return sizes;
    }

    /** Not every store honours a conditional write, so a claim counts only once a listing shows it alone. */
    @Override
    public boolean claim(String prefix) {
        String own = prefix + "/" + CLAIM + UUID.randomUUID();
        for (int attempt = 0; attempt < 10 && keys(prefix).isEmpty(); attempt++) {
            write(own, Content.of(""));
            if (keys(prefix).equals(List.of(own))) {
                return true;
            }
            delete(own);
            Job.unwatched().sleep(Duration.ofMillis(ThreadLocalRandom.current().nextLong(25, 500)));
        }
        return false;
    }

    @Override
    public Optional<InputStream> open(String key, long offset, long length) {
        return asking("read", key, () -> {
            try {
                return Optional.of(new S3Download(
                        more -> client().getObject(
                                        get -> more.accept(get.bucket(bucket).key(fullKey(key)))),
                        offset,
                        length));
            } catch (NoSuchKeyException absent) {
                return Optional.empty();
            } catch (S3Exception refusal) {
                if (refusal.statusCode() != RANGE_NOT_SATISFIABLE) {
                    throw refusal;
                }
                // The object ends before the offset.
                return Optional.of(InputStream.nullInputStream());
            }
        });
    }

    /** By a listing, because the answer to HEAD does not tell a missing key from a missing bucket. */
    @Override
    public Optional<Stat> stat(String key) {
        ListObjectsV2Response first = asking(
                "list",
                key,
                () -> client().listObjectsV2(
                                list -> list.bucket(bucket).prefix(fullKey(key)).maxKeys(1)));
        return first.contents().stream()
                .filter(object -> object.key().equals(fullKey(key)))
                .findFirst()
                .map(object -> new Stat(object.size(), object.lastModified()));
    }

    @Override
    public void write(String key, Content content) {
        asking("write", key, () -> {
            new S3Upload(client(), bucket, fullKey(key)).send(content);
            return key;
        });
    }

    @Override
    public void delete(String key) {
        deleteObject(key, fullKey(key));
    }

    /** One by one: stores disagree on the checksum that a batch must carry. */
    @Override
    public void deleteAll(String prefix) {
        Set<String> listed = sizesWithMarkers(prefix).keySet();
        List<String> keys = listed.stream().filter(key -> !isMarker(key)).toList();
        Predicate<String> isClaim = key -> key.startsWith(prefix + "/" + CLAIM);
        Storage.deleteEach(this, keys.stream().filter(isClaim.negate()));
        Storage.deleteEach(this, keys.stream().filter(isClaim));
        List<String> markers = listed.stream().filter(S3Storage::isMarker).toList();
        Parallel.forEach(markers, PARALLEL_REQUESTS, Job.unwatched(), marker -> {
            String folder = marker.substring(0, marker.length() - 1);
            deleteObject(marker, fullKey(folder) + "/");
        });
    }

    /** Programs such as s3fs store an empty object for each folder. */
    private static boolean isMarker(String key) {
        return key.endsWith("/");
    }

    private Map<String, Long> sizesWithMarkers(String prefix) {
        var sizes = new LinkedHashMap<String, Long>();
        list(
                requireInside(prefix),
                null,
                page -> page.contents().forEach(object -> sizes.put(keyOf(object.key()), object.size())));
        return sizes;
    }

    private void deleteObject(String key, String fullKey) {
        asking(
                "delete",
                key,
                () -> client().deleteObject(delete -> delete.bucket(bucket).key(fullKey)));
    }

    /** An empty prefix is the whole storage. */
    private void list(String prefix, @Nullable String delimiter, Consumer<ListObjectsV2Response> pages) {
        String folder = base() + (prefix.isEmpty() ? "" : prefix + "/");
        asking("list", prefix, () -> {
            client().listObjectsV2Paginator(
                            list -> list.bucket(bucket).prefix(folder).delimiter(delimiter))
                    .forEach(pages);
            return prefix;
        });
    }

    private String keyOf(String fullKey) {
        return fullKey.substring(base().length());
    }

    private S3Client client() {
        return Parallel.resultOf(building);
    }

    private String base() {
        return root.isEmpty() ? "" : root + "/";
    }

    private String fullKey(String key) {
        return base() + requireInside(key);
    }

    private <T> T asking(String attempt, String key, Supplier<T> request) {
        try {
            return request.get();
        } catch (SdkException error) {
            throw S3Errors.translate(error, attempt, location() + (key.isEmpty() ? "" : "/" + key));
        }
    }
}
