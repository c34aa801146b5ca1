package dev.steward.storage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import dev.steward.json.FormatVersion;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonRecords;
import dev.steward.json.JsonWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A versioned JSON file with a list of objects that each have a {@code name}. A damaged file is renamed and reported. A file from a
 * newer Steward is refused and left in place.
 *
 * @param parser throws {@link BadInput} for an invalid entry
 */
public record NamedList<T>(Path file, String field, int format, Function<JsonNode, T> parser) {
    private static final int MAX_BYTES = 64_000_000;
    private static final String ASIDE = ".damaged-";
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss.SSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** The JSON is kept, so that saving one entry does not change the others. */
    private record Entry<T>(String name, JsonNode json, T value) {}

    /** The entry that was saved last comes first. */
    public List<T> read() {
        try {
            return parse().stream().map(Entry::value).toList();
        } catch (BadInput damage) {
            // Read again under the lock, because another Steward may have replaced the file meanwhile.
            return locked(
                    Job.unwatched(),
                    () -> parseOrSetAside().stream().map(Entry::value).toList());
        }
    }

    /** Puts the entry first. It replaces the entry with the same name and those in {@code alsoReplaced}, which are returned. */
    public List<T> put(JsonNode entry, Set<String> alsoReplaced, Job job) {
        return rewrite(
                List.of(entry), name -> name.equals(entry.path("name").asText()) || alsoReplaced.contains(name), job);
    }

    public List<T> remove(String name, Job job) {
        return rewrite(List.of(), name::equals, job);
    }

    /** A reminder for each damaged file that has been renamed and still exists. */
    public List<String> setAside() {
        return LocalFiles.list(LocalFiles.parentOf(file), "").stream()
                .filter(other -> String.valueOf(other.getFileName()).startsWith(file.getFileName() + ASIDE))
                .map(aside -> "A damaged file of " + field + " is kept as " + aside + ". Correct it and rename it to "
                        + file.getFileName() + ", or delete it.")
                .toList();
    }

    private List<T> rewrite(List<JsonNode> first, Predicate<String> replaced, Job job) {
        return locked(job, () -> {
            var all = new ArrayList<>(first);
            var removed = new ArrayList<T>();
            for (Entry<T> entry : parseOrSetAside()) {
                if (replaced.test(entry.name())) {
                    removed.add(entry.value());
                } else {
                    all.add(entry.json());
                }
            }
            ObjectNode json = JsonWriter.object().put("format", format);
            json.putArray(field).addAll(all);
            LocalFiles.write(file, Content.of(JsonWriter.indented(json) + "\n"));
            return removed;
        });
    }

    private List<T> locked(Job job, Supplier<List<T>> work) {
        synchronized (NamedList.class) {
            return LockFile.exclusive(file.resolveSibling(file.getFileName() + ".lock"), job)
                    .during(work);
        }
    }

    private List<Entry<T>> parseOrSetAside() {
        try {
            return parse();
        } catch (BadInput damage) {
            Path aside = file.resolveSibling(file.getFileName() + ASIDE + STAMP.format(Instant.now()));
            try {
                Files.move(file, aside);
            } catch (IOException e) {
                throw new FileFailure("set aside the damaged file", file, e);
            }
            throw new Failure(
                    "The file of " + field + " is damaged, and has been kept aside as " + aside + ". "
                            + damage.problem(),
                    "Correct it and rename it to " + file.getFileName() + ", or save your " + field + " again.");
        }
    }

    private List<Entry<T>> parse() {
        if (Files.notExists(file)) {
            return List.of();
        }
        JsonNode json;
        try {
            json = JsonReader.read(TextFile.read(file, MAX_BYTES));
        } catch (InvalidJson e) {
            throw new BadInput("It is not valid JSON: " + e.reason() + ".", "");
        }
        long version = JsonRecords.read(json, FormatVersion.class).format();
        if (version > format) {
            throw new Failure("A newer Steward wrote " + file + ".", "Upgrade Steward to read it.");
        }
        if (version < 1 || !json.path(field).isArray()) {
            throw new BadInput("It lacks \"format\" or the list \"" + field + "\".", "");
        }
        var entries = new ArrayList<Entry<T>>();
        var names = new HashSet<String>();
        for (JsonNode entry : json.path(field)) {
            try {
                String name = entry.path("name").asText("");
                if (name.isBlank() || !names.add(name)) {
                    throw new BadInput(
                            name.isBlank() ? "\"name\" is missing." : "An earlier entry is also named " + name + ".",
                            "");
                }
                entries.add(new Entry<>(name, entry, parser.apply(entry)));
            } catch (BadInput fault) {
                throw new BadInput("Entry " + (entries.size() + 1) + ": " + fault.problem(), "");
            }
        }
        return entries;
    }
}
