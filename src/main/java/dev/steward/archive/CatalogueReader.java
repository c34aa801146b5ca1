package dev.steward.archive;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a full catalogue a part at a time: as one tree, that of a large server would not fit in memory. */
final class CatalogueReader {
    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final Catalogue catalogue = Catalogue.empty();

    /** Most parts of a table have the same files. */
    private final Map<List<String>, List<String>> fileLists = new HashMap<>();

    private final ObjectNode rest = JsonWriter.object();

    /** A catalogue, and its {@code meta} as a summary. */
    record Result(Catalogue catalogue, BackupSummary summary, boolean encrypted) {}

    private CatalogueReader() {}

    static Result read(String name, InputStream plain, boolean encrypted) throws IOException, InvalidJson {
        var reader = new CatalogueReader();
        JsonReader.stream(plain, entry -> {
            if (entry.key().equals("databases")) {
                entry.forEach(reader::addDatabase);
            } else {
                reader.rest.set(entry.key(), entry.value());
            }
        });
        reader.addLists();
        return new Result(reader.catalogue, CatalogueJson.readSummary(name, reader.rest), encrypted);
    }

    private void addDatabase(JsonReader.Entry database) throws IOException {
        var tables = new TreeMap<String, TableEntry>();
        JsonNode json =
                database.valueWithout("tables", table -> tables.put(table.key(), tableAt(database.key(), table)));
        catalogue
                .databases()
                .put(
                        database.key(),
                        new DatabaseEntry(
                                database.key(),
                                json.path("engine").asText(""),
                                json.path("engine_full").textValue(),
                                uuidIn(json),
                                tables));
    }

    private TableEntry tableAt(String database, JsonReader.Entry table) throws IOException {
        var parts = new ArrayList<PartEntry>();
        JsonNode json = table.valueWithout("parts", part -> parts.add(partOf(part.key(), part.value())));
        return new TableEntry(
                new TableName(database, table.key()), json.path("engine").asText(""), uuidIn(json), List.copyOf(parts));
    }

    private PartEntry partOf(String name, JsonNode json) {
        String link = json.path("link").asText("");
        return new PartEntry(
                name,
                json.path("checksum").asText(""),
                json.path("bytes").asLong(),
                fileLists.computeIfAbsent(Manifest.strings(json.path("files")), files -> files),
                link.substring(link.lastIndexOf('/') + 1),
                json.path("link_part_name").asText(name),
                json.path("tarball").asBoolean(false),
                json.path("disk_name").asText("default"),
                json.path("encrypted").asBoolean(true));
    }

    /** Older catalogues have the lists inside {@code meta}, and the access entities under other names. */
    private void addLists() {
        for (JsonNode holder : List.of(rest, rest.path("meta"))) {
            CatalogueJson.LISTS.forEach((group, field) -> Manifest.strings(holder.path(field))
                    .forEach(name -> catalogue.globals().add(ObjectId.global(group, name))));
            addAccess(holder.path("access_control"), holder.path("access_control_meta"));
        }
        addAccess(rest.at("/access_controls/acl_ids"), rest.at("/access_controls/acl_meta"));
        catalogue.cloudDisks().addAll(Manifest.strings(rest.at("/cloud_storage/disks")));
    }

    private void addAccess(JsonNode ids, JsonNode names) {
        List<String> uuids = Manifest.strings(ids);
        for (int index = 0; index < uuids.size(); index++) {
            JsonNode meta = names.path(String.valueOf(index));
            catalogue
                    .access()
                    .add(new AccessEntity(
                            uuids.get(index),
                            meta.path("name").asText(uuids.get(index)),
                            meta.path("char").asText("")));
        }
    }

    private static @Nullable UUID uuidIn(JsonNode entry) {
        String text = entry.path("uuid").asText("");
        return UUID_FORM.matcher(text).matches() ? UUID.fromString(text) : null;
    }
}
