package dev.steward.archive;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.JsonWriter;
import dev.steward.sql.TableName;
import java.util.List;

/**
 * What a backup was to hold, and how far it could.
 *
 * @param user who read the server
 * @param everything whether all databases were chosen
 * @param databases those that were chosen as a whole
 * @param detached the objects that were detached, of which it has only the definitions
 * @param unsaved in sentences, the rows that could not be saved and that the user has accepted to go without
 */
public record BackupScope(
        String user,
        boolean everything,
        List<String> databases,
        List<TableName> excluded,
        List<TableName> detached,
        List<String> unsaved,
        List<Omission> omissions) {

    /** Whether a table of this name would have been saved, had it existed. Tables that were chosen one by one do not count. */
    public boolean wouldTake(TableName table) {
        return (everything || databases.contains(table.database())) && !excluded.contains(table);
    }

    static BackupScope fromJson(JsonNode json) {
        return new BackupScope(
                json.path("user").asText(),
                json.path("everything").asBoolean(),
                Manifest.strings(json.path("databases")),
                Manifest.strings(json.path("excluded")).stream()
                        .map(TableName::parse)
                        .toList(),
                Manifest.strings(json.path("detached")).stream()
                        .map(TableName::parse)
                        .toList(),
                Manifest.strings(json.path("unsaved")),
                json.path("omissions").valueStream().map(Omission::fromJson).toList());
    }

    ObjectNode toJson() {
        ObjectNode json = JsonWriter.object().put("user", user).put("everything", everything);
        json.set("databases", JsonWriter.strings(databases));
        json.set(
                "excluded",
                JsonWriter.strings(excluded.stream().map(TableName::toString).toList()));
        json.set(
                "detached",
                JsonWriter.strings(detached.stream().map(TableName::toString).toList()));
        json.set("unsaved", JsonWriter.strings(unsaved));
        return json.set("omissions", JsonWriter.array(omissions, Omission::toJson));
    }
}
