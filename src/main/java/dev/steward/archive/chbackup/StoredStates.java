package dev.steward.archive.chbackup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.steward.archive.SavedStates;
import dev.steward.archive.files.StoredJson;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code meltano_state.json}. */
record StoredStates(String database, String table, List<String> tooLarge, List<StoredEntry> states) {
    record StoredEntry(
            String stateId,
            long updatedAtMs,
            @JsonSetter(nulls = Nulls.SET) @Nullable String completed,
            @JsonSetter(nulls = Nulls.SET) @Nullable String partial) {}

    private record Header(int format, String database, String table, List<String> tooLarge) {}

    /** Writes a state at a time, because a server can have 100,000 states. */
    static Content contentOf(SavedStates saved) {
        String header = StoredJson.compact(new Header(
                StewardFiles.FORMAT, saved.table().database(), saved.table().table(), saved.tooLarge()));
        return out -> {
            var text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
            text.write(header.substring(0, header.length() - 1) + ",\"states\":[");
            String separator = "\n";
            for (SavedStates.Entry entry : saved.entries()) {
                var stored = new StoredEntry(
                        entry.stateId(), entry.updatedAt().toEpochMilli(), entry.completed(), entry.partial());
                text.write(separator + StoredJson.compact(stored));
                separator = ",\n";
            }
            text.write("\n]}\n");
            text.flush();
        };
    }

    SavedStates toStates() {
        return new SavedStates(
                new TableName(database, table),
                states.stream()
                        .map(entry -> new SavedStates.Entry(
                                entry.stateId, Instant.ofEpochMilli(entry.updatedAtMs), entry.completed, entry.partial))
                        .toList(),
                tooLarge);
    }
}
