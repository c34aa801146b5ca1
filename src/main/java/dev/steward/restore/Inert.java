package dev.steward.restore;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.JsonWriter;
import dev.steward.schema.Anatomy;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.References;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to keep one table from acting while it is set aside, and to bring that back.
 *
 * @param uuid null in a database that has none
 * @param detached for what would fire, consume or reload, or would keep the server from starting once what it needs is renamed
 * @param ttl removed meanwhile, like those of its columns
 */
record Inert(@Nullable UUID uuid, boolean dictionary, boolean detached, String ttl, Map<String, String> columnTtls) {
    static Inert of(TableName name, Definition definition) {
        Anatomy anatomy = Anatomy.of(definition);
        TableEngine engine = TableEngine.of(definition);
        boolean table = definition.kind() == ObjectKind.TABLE;
        var columnTtls = new TreeMap<String, String>();
        anatomy.columns().forEach((column, parts) -> {
            if (table && !parts.ttl().isEmpty()) {
                columnTtls.put(column, parts.type() + " TTL " + parts.ttl());
            }
        });
        boolean acts = table
                ? engine.isConsumer()
                        || engine.name().equals("Buffer")
                        || (!engine.storesRows()
                                && !new References(ObjectId.of(name), definition, id -> false)
                                        .needed()
                                        .isEmpty())
                : definition.kind() != ObjectKind.VIEW;
        return new Inert(
                definition.uuid(),
                definition.kind() == ObjectKind.DICTIONARY,
                acts,
                table ? anatomy.clause("TTL") : "",
                columnTtls);
    }

    static Inert fromJson(JsonNode json) {
        var columnTtls = new TreeMap<String, String>();
        json.path("column_ttls").forEachEntry((column, ttl) -> columnTtls.put(column, ttl.asText()));
        return new Inert(
                json.path("uuid").isTextual()
                        ? UUID.fromString(json.path("uuid").textValue())
                        : null,
                json.path("dictionary").asBoolean(),
                json.path("detached").asBoolean(),
                json.path("ttl").asText(""),
                columnTtls);
    }

    ObjectNode toJson() {
        ObjectNode json = JsonWriter.object()
                .put("uuid", Objects.toString(uuid, null))
                .put("dictionary", dictionary)
                .put("detached", detached)
                .put("ttl", ttl);
        columnTtls.forEach(json.putObject("column_ttls")::put);
        return json;
    }

    Sql attaching(TableName table, Sql onCluster) {
        return Sql.of("ATTACH " + keyword() + " ??", table, onCluster);
    }

    Inert withDetached(boolean other) {
        return new Inert(uuid, dictionary, other, ttl, columnTtls);
    }

    /** Without a UUID nothing can be told apart, and the steps before have to be trusted. */
    boolean is(Optional<Located> found) {
        return found.filter(
                        table -> uuid == null || uuid.equals(table.definition().uuid()))
                .isPresent();
    }

    List<Sql> quieting(TableName table, Sql onCluster) {
        var statements = new ArrayList<Sql>();
        if (!ttl.isEmpty()) {
            statements.add(Sql.of("ALTER TABLE ?? REMOVE TTL", table, onCluster));
        }
        columnTtls
                .keySet()
                .forEach(column -> statements.add(
                        Sql.of("ALTER TABLE ?? MODIFY COLUMN ? REMOVE TTL", table, onCluster, Sql.name(column))));
        if (detached) {
            statements.add(Sql.of("DETACH " + keyword() + " ?? PERMANENTLY", table, onCluster));
        }
        return statements;
    }

    List<Sql> returningTtls(TableName table, Sql onCluster) {
        var statements = new ArrayList<Sql>();
        if (!ttl.isEmpty()) {
            statements.add(Sql.of("ALTER TABLE ?? MODIFY TTL ?", table, onCluster, Sql.foreign(ttl)));
        }
        columnTtls.forEach((column, text) -> statements.add(
                Sql.of("ALTER TABLE ?? MODIFY COLUMN ? ?", table, onCluster, Sql.name(column), Sql.foreign(text))));
        return statements;
    }

    /** What is still to do for it to be quiet, given how it is found. */
    Inert remaining(Located found) {
        Inert present = of(found.name(), found.definition());
        return found.attached()
                ? new Inert(uuid, dictionary, detached, present.ttl, present.columnTtls)
                : new Inert(uuid, dictionary, false, "", Map.of());
    }

    boolean isQuiet(Located found) {
        return remaining(found).quieting(found.name(), Sql.of("")).isEmpty();
    }

    String keyword() {
        return dictionary ? "DICTIONARY" : "TABLE";
    }
}
