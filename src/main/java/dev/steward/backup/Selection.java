package dev.steward.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.JsonWriter;
import dev.steward.sql.Phrase;
import dev.steward.sql.Quote;
import dev.steward.sql.TableName;
import dev.steward.storage.Digests;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Whole databases and single tables. With neither, it is all databases.
 *
 * @param globals whether functions, named collections and workloads go along
 */
public record Selection(List<String> databases, List<TableName> tables, boolean globals) {
    public static final Selection EVERYTHING = new Selection(List.of(), List.of(), true);

    /** Reads names with commas between them, such as {@code shop, analytics.events}. */
    public static Selection parse(String text) {
        var phrase = new Phrase("(" + text + ")");
        Map<Boolean, List<Phrase.Span>> single = phrase.arguments(0).stream()
                .collect(Collectors.partitioningBy(
                        name -> name.length() == 1 && phrase.get(name.from()).isName()));
        return new Selection(
                requireNonNull(single.get(true)).stream()
                        .map(name -> phrase.get(name.from()).value())
                        .toList(),
                requireNonNull(single.get(false)).stream()
                        .map(phrase::text)
                        .map(TableName::parse)
                        .toList(),
                false);
    }

    public boolean covers(TableName table) {
        return isEverything() || databases.contains(table.database()) || tables.contains(table);
    }

    public boolean isEverything() {
        return databases.isEmpty() && tables.isEmpty();
    }

    public List<String> databasesTouched() {
        return Stream.concat(databases.stream(), tables.stream().map(TableName::database))
                .distinct()
                .toList();
    }

    /** Empty for the whole database. */
    Set<String> tablesIn(String database) {
        return databases.contains(database)
                ? Set.of()
                : tables.stream()
                        .filter(table -> table.database().equals(database))
                        .map(TableName::table)
                        .collect(toSet());
    }

    /** The same for the same selection, without giving the names away. */
    String scope() {
        String names = Stream.concat(
                        databases.stream().map(Quote::name), tables.stream().map(TableName::toString))
                .distinct()
                .sorted()
                .collect(joining(","));
        return isEverything() && globals
                ? ""
                : Digests.sha256Of((names + globals).getBytes(UTF_8)).substring(0, 12);
    }

    static Selection fromJson(JsonNode json) {
        return new Selection(
                json.path("databases").valueStream().map(JsonNode::asText).toList(),
                json.path("tables")
                        .valueStream()
                        .map(table -> TableName.parse(table.asText()))
                        .toList(),
                json.path("globals").asBoolean());
    }

    ObjectNode toJson() {
        ObjectNode json = JsonWriter.object().put("globals", globals);
        json.set("databases", JsonWriter.strings(databases));
        return json.set(
                "tables",
                JsonWriter.strings(tables.stream().map(TableName::toString).toList()));
    }
}
