package dev.steward.storage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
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
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Objects that each have a {@code name}, in one versioned JSON file. A damaged file is moved aside and reported; one from a
 * newer Steward is left where it is, and refused.
 */
public final class NamedList<T> {
    private static final String ASIDE = ".damaged-";
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss.SSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final Path file;
    private final String field;
    private final int format;
    private final Function<Entry, T> parser;

    /** One object. Its getters refuse a value of the wrong type, so that a mark is never lost to a default. */
    public record Entry(JsonNode json) {
        public String text(String name) {
            return value(name, JsonNode::isTextual, "text").asText("");
        }

        public boolean flag(String name, boolean absent) {
            return value(name, JsonNode::isBoolean, "true or false").asBoolean(absent);
        }

        public long number(String name) {
            return value(name, number -> number.asText().matches("\\d{1,18}") && !number.isTextual(), "a whole number")
                    .asLong();
        }

        public Entry object(String name) {
            return new Entry(value(name, JsonNode::isObject, "an object"));
        }

        public boolean has(String name) {
            return json.hasNonNull(name);
        }

        private JsonNode value(String name, Predicate<JsonNode> fits, String type) {
            if (has(name) && !fits.test(json.path(name))) {
                throw new BadInput("\"" + name + "\" is not " + type + ".", "");
            }
            return json.path(name);
        }
    }

    /** @param parser throws {@link BadInput} for an entry that makes no sense */
    public NamedList(Path file, String field, int format, Function<Entry, T> parser) {
        this.file = file;
        this.field = field;
        this.format = format;
        this.parser = parser;
    }

    /** The one that was saved last comes first. */
    public List<T> read() {
        try {
            return parse().stream().map(parser).toList();
        } catch (BadInput damage) {
            // Again under the lock, because another Steward may have replaced the file meanwhile.
            return locked(
                    Job.unwatched(),
                    () -> parseOrSetAside().stream().map(parser).toList());
        }
    }

    /** Puts the entry first, in place of one of its name and of any others that are named. Returns those that went. */
    public List<T> put(JsonNode entry, Set<String> alsoReplaced, Job job) {
        return rewrite(
                List.of(entry), name -> name.equals(entry.path("name").asText()) || alsoReplaced.contains(name), job);
    }

    public List<T> remove(String name, Job job) {
        return rewrite(List.of(), name::equals, job);
    }

    /** A reminder of each damaged file, for as long as it lies there. */
    public List<String> setAside() {
        return LocalFiles.list(LocalFiles.parentOf(file), "").stream()
                .filter(other -> String.valueOf(other.getFileName()).startsWith(file.getFileName() + ASIDE))
                .map(aside -> "A damaged file of " + field + " is kept as " + aside + ". Mend it and rename it to "
                        + file.getFileName() + ", or delete it.")
                .toList();
    }

    private List<T> rewrite(List<JsonNode> first, Predicate<String> replaced, Job job) {
        return locked(job, () -> {
            var all = new ArrayList<>(first);
            var gone = new ArrayList<T>();
            for (Entry entry : parseOrSetAside()) {
                if (replaced.test(entry.text("name"))) {
                    gone.add(parser.apply(entry));
                } else {
                    all.add(entry.json());
                }
            }
            LocalFiles.write(
                    file,
                    Content.of(JsonWriter.indented(JsonWriter.object()
                                    .put("format", format)
                                    .set(field, JsonWriter.array(all, entry -> entry)))
                            + "\n"));
            return gone;
        });
    }

    private List<T> locked(Job job, Supplier<List<T>> work) {
        synchronized (NamedList.class) {
            return LockFile.exclusive(file.resolveSibling(file.getFileName() + ".lock"), job)
                    .during(work);
        }
    }

    private List<Entry> parseOrSetAside() {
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
                    "Mend it and rename it to " + file.getFileName() + ", or save your " + field + " again.");
        }
    }

    private List<Entry> parse() {
        Optional<String> text = LocalFiles.readText(file);
        if (text.isEmpty()) {
            return List.of();
        }
        JsonNode json;
        try {
            json = JsonReader.read(text.orElseThrow().replaceFirst("^\uFEFF", ""));
        } catch (InvalidJson e) {
            throw new BadInput("It is not valid JSON: " + e.reason() + ".", "");
        }
        long version = new Entry(json).number("format");
        if (version > format) {
            throw new Failure("A newer Steward wrote " + file + ".", "Upgrade Steward to read it.");
        }
        if (version < 1 || !json.path(field).isArray()) {
            throw new BadInput("It lacks \"format\" or the list \"" + field + "\".", "");
        }
        List<Entry> entries = json.path(field).valueStream().map(Entry::new).toList();
        var names = new HashSet<String>();
        for (Entry entry : entries) {
            try {
                if (entry.text("name").isBlank() || !names.add(entry.text("name"))) {
                    throw new BadInput("It has no name of its own.", "");
                }
                T unused = parser.apply(entry);
            } catch (BadInput fault) {
                throw new BadInput("Entry " + (entries.indexOf(entry) + 1) + ": " + fault.problem(), "");
            }
        }
        return entries;
    }
}
