package dev.steward.meltano.exchange;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.FileFailure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.state.State;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.TextFile;
import dev.steward.text.Amounts;
import dev.steward.text.Utf8;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file or folder of states, read and validated in full. Meltano's own import accepts any JSON, and erases states if
 * the format is wrong.
 *
 * @param states if the format has no IDs, one state with an empty ID
 */
public record StateImport(Path source, Shape shape, List<State> states) {
    public static final int LARGEST_FILE = 100_000_000;

    private static final Set<String> HALVES = Set.of("completed", "partial");
    private static final String STATE_FILE = "state.json";

    public enum Shape {
        EXPORT("the output of meltano state export"),
        FOLDER("a folder of state.json files"),
        WRAPPED("one state, as meltano state get prints it"),
        HALVES("one state, as a state.json holds it"),
        BARE("one state, as a tap receives it");

        private final String words;

        Shape(String words) {
            this.words = words;
        }

        public String words() {
            return words;
        }
    }

    public static StateImport read(Path source, Job job) {
        job.begin("Reading " + source.getFileName());
        return Files.isDirectory(source) ? readFolder(source, job) : readFile(source);
    }

    public boolean needsId() {
        return shape != Shape.EXPORT && shape != Shape.FOLDER;
    }

    /** Suggests the folder's name, because Meltano keeps each state.json in a folder named after its ID. */
    public String suggestedId() {
        return source.endsWith(STATE_FILE) ? idOf(LocalFiles.parentOf(source)) : "";
    }

    public String title() {
        return "Import " + source.toAbsolutePath().normalize().getFileName();
    }

    /**
     * Returns the states to write.
     *
     * @param id the target if the file has no IDs; must be null otherwise
     */
    public List<State> under(@Nullable String id) {
        if (needsId() == (id == null)) {
            throw new Refusal(
                    source + " is " + shape.words()
                            + (id == null ? ". It does not contain a state ID." : ". It contains its own state IDs."),
                    id == null
                            ? Remedy.of("Nothing was changed. Give the ID of the state to write.", Action.STATE_ID)
                            : Remedy.of(
                                    "Nothing was changed. Leave out the ID. To import only some of the states, choose them by a pattern.",
                                    Action.STATE_PATTERN));
        }
        if (id != null && id.isBlank()) {
            throw new BadInput("The state ID is empty.", "Nothing was changed. Name the state.");
        }
        return id == null
                ? states
                : List.of(new State(id, states.get(0).completed(), states.get(0).partial()));
    }

    /** Reads an export entry by entry, because one JSON tree would take ten times the memory. */
    private static StateImport readFile(Path file) {
        var exported = new LinkedHashMap<String, State>();
        var others = new ArrayList<String>();
        String text = TextFile.read(file, LARGEST_FILE);
        try {
            JsonReader.readEntries(text, State.DEEPEST + 2, (id, entry) -> {
                if (!isHalves(entry)) {
                    others.add(id);
                } else if (exported.put(requireWellFormed(id, file), fromHalves(id, entry)) != null) {
                    throw wrongShape(file, "it names " + id + " twice");
                }
            });
            if (others.isEmpty()) {
                return new StateImport(file, Shape.EXPORT, List.copyOf(exported.values()));
            }
            if (!exported.isEmpty()) {
                throw wrongShape(
                        file,
                        "the entry of " + Amounts.some(others)
                                + " does not consist of a completed and a partial object");
            }
            return single(file, (ObjectNode) JsonReader.read(text, State.DEEPEST + 1));
        } catch (InvalidJson e) {
            throw e.in(file.toString());
        }
    }

    private static StateImport single(Path file, ObjectNode json) {
        if (isHalves(json)) {
            return new StateImport(file, Shape.HALVES, List.of(fromHalves("", json)));
        }
        if (json.has(State.WRAPPER)) {
            return new StateImport(file, Shape.WRAPPED, List.of(State.of("", json)));
        }
        Predicate<JsonNode> hasHalf = node -> HALVES.stream().anyMatch(node::has);
        if (hasHalf.test(json) || json.valueStream().anyMatch(hasHalf.or(value -> value.has(State.WRAPPER)))) {
            throw wrongShape(file, "its states do not consist of a completed and a partial object");
        }
        return new StateImport(
                file, Shape.BARE, List.of(State.of("", JsonWriter.object().set(State.WRAPPER, json))));
    }

    private static StateImport readFolder(Path root, Job job) {
        List<Path> files;
        BiPredicate<Path, BasicFileAttributes> isState =
                (path, kind) -> path.endsWith(STATE_FILE) && !kind.isDirectory();
        try (Stream<Path> found = Files.find(root, 16, isState, FileVisitOption.FOLLOW_LINKS)) {
            files = found.sorted().toList();
        } catch (IOException e) {
            throw new FileFailure("read", root, e);
        } catch (UncheckedIOException e) {
            throw new FileFailure("read", root, requireNonNull(e.getCause()));
        }
        if (files.isEmpty()) {
            throw new BadInput(
                    root + " holds no <ID>/state.json.", "Choose the folder that the state backend's URI names.");
        }
        job.begin("Reading " + root.getFileName(), files.size(), Progress.Unit.ITEMS);
        var states = new LinkedHashMap<String, State>();
        for (Path file : files) {
            job.throwIfCancelled();
            StateImport one = readFile(file);
            Path folder = requireNonNull(file.getParent());
            // An ID with a slash is stored in nested folders.
            String id = idOf(folder.equals(root) ? root.toAbsolutePath().normalize() : folder);
            String fullId = folder.equals(root) || root.equals(folder.getParent())
                    ? id
                    : root.relativize(folder).toString().replace(File.separatorChar, '/');
            if (one.shape != Shape.HALVES
                    || states.put(fullId, one.under(fullId).get(0)) != null) {
                throw wrongShape(file, "it does not consist of a completed and a partial object, or repeats an ID");
            }
            job.advance(1);
        }
        return new StateImport(root, Shape.FOLDER, List.copyOf(states.values()));
    }

    /** On Windows, Meltano names the folder by the ID in Base64. Hardly any other name decodes to plain text. */
    private static String idOf(Path folder) {
        String name = Objects.toString(folder.getFileName(), "");
        if (!name.matches("([A-Za-z0-9+]{4})+([A-Za-z0-9+]{2}==|[A-Za-z0-9+]{3}=)?")) {
            return name;
        }
        String decoded = Utf8.decode(Base64.getDecoder().decode(name));
        boolean plain = name.endsWith("=") ? Utf8.isWellFormed(decoded) : decoded.matches("[\\w:. -]{6,}");
        return plain ? decoded : name;
    }

    private static boolean isHalves(JsonNode entry) {
        return entry.isObject()
                && !entry.isEmpty()
                && entry.propertyStream()
                        .allMatch(half -> HALVES.contains(half.getKey())
                                && (half.getValue().isObject()
                                        || half.getValue().isNull()));
    }

    private static State fromHalves(String id, JsonNode entry) {
        return State.of(
                id,
                entry.path("completed") instanceof ObjectNode completed ? completed : JsonWriter.object(),
                entry.path("partial") instanceof ObjectNode partial ? partial : JsonWriter.object());
    }

    private static String requireWellFormed(String id, Path file) {
        if (!Utf8.isWellFormed(id)
                && !id.codePoints().allMatch(c -> Utf8.isStrayByte(c) || Character.getType(c) != Character.SURROGATE)) {
            throw wrongShape(file, "an ID is not valid Unicode (it has half of a surrogate pair)");
        }
        return id;
    }

    private static Refusal wrongShape(Path file, String fault) {
        return new Refusal(
                file + " cannot be imported: " + fault + ".",
                "Nothing was changed. An export looks like {\"<ID>\": {\"completed\": {\"singer_state\": {…}}, \"partial\": {}}}.");
    }
}
