package dev.steward.meltano.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.json.FormatVersion;
import dev.steward.json.JsonRecords;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.StoredState;
import dev.steward.storage.LocalFiles;
import dev.steward.text.Amounts;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/**
 * A file of state rows: a line of JSON that describes it, then a line for each row. One state can be found in it without
 * parsing the others.
 */
public record StateFile(Path path, Header header) {
    private static final int FORMAT = 1;

    /**
     * Where and when the rows were seen.
     *
     * @param label why they were kept, or a snapshot's name
     */
    public record Header(
            String label,
            Instant keptAt,
            String serverId,
            String address,
            int rows,
            @JsonUnwrapped StateTables tables) {}

    /** The ID comes first, because {@link #row} looks for it at the start of a line. */
    private record Line(
            String stateId,
            Instant updatedAt,
            @JsonSetter(nulls = Nulls.SET) @Nullable String completed,
            @JsonSetter(nulls = Nulls.SET) @Nullable String partial) {}

    static void write(Path path, Header header, Collection<StoredState> rows) {
        ObjectNode first = JsonWriter.object().put("format", FORMAT).setAll(JsonRecords.toJson(header));
        LocalFiles.write(path, out -> {
            writeLine(first, out);
            for (StoredState row : rows) {
                State state = row.state();
                var line = new Line(state.stateId(), row.updatedAt(), state.completed(), state.partial());
                writeLine(JsonRecords.toJson(line), out);
            }
        });
    }

    static StateFile open(Path path) {
        return reading(path, lines -> {
            String first = requireNonNullElse(lines.readLine(), "");
            if (FormatVersion.of(first) > FORMAT) {
                throw new Failure("A newer Steward wrote " + path + ".", "Upgrade Steward to read it.");
            }
            return new StateFile(path, JsonRecords.read(first, Header.class));
        });
    }

    /** Returns all rows by state ID. */
    public SortedMap<String, StoredState> rows() {
        return rows("{");
    }

    Optional<StoredState> row(String stateId) {
        return Optional.ofNullable(rows("{\"state_id\":" + JsonWriter.compact(TextNode.valueOf(stateId)) + ",")
                .get(stateId));
    }

    private SortedMap<String, StoredState> rows(String beginning) {
        return reading(path, lines -> {
            var rows = new TreeMap<String, StoredState>();
            int count = 0;
            lines.readLine();
            for (String line; (line = lines.readLine()) != null; ) {
                count += line.startsWith("{") ? 1 : 0;
                if (line.startsWith(beginning)) {
                    Line row = JsonRecords.read(line, Line.class);
                    var state = new State(row.stateId, row.completed, row.partial);
                    rows.put(row.stateId, new StoredState(state, row.updatedAt));
                }
            }
            if (count != header.rows()) {
                throw damaged(path, "it has " + Amounts.count(count, "row") + " instead of " + header.rows());
            }
            return rows;
        });
    }

    private static void writeLine(ObjectNode json, OutputStream out) throws IOException {
        out.write(JsonWriter.compact(json).getBytes(UTF_8));
        out.write('\n');
    }

    private static <T> T reading(Path path, IOFunction<BufferedReader, T> reading) {
        try (BufferedReader lines = Files.newBufferedReader(path)) {
            return reading.apply(lines);
        } catch (BadInput | CharacterCodingException e) {
            throw damaged(path, "a line is not as Steward wrote it");
        } catch (IOException e) {
            throw new FileFailure("read", path, e);
        }
    }

    private static Failure damaged(Path path, String fault) {
        return new Failure(
                path + " is damaged: " + fault + ".",
                "Replace the file with an intact copy, or move it out of its folder.");
    }
}
