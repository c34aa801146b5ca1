package dev.steward.restore;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.json.JsonWriter;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;

/**
 * A table's name, and the name under which its successor is built or it is kept.
 *
 * @param cluster empty for this server only
 */
record SwapNames(TableName name, TableName aside, String cluster) {
    static SwapNames fromJson(JsonNode facts) {
        TableName name = nameIn(facts);
        return new SwapNames(
                name,
                new TableName(
                        facts.path("aside_database").asText(name.database()),
                        facts.path("aside").asText()),
                facts.path("cluster").asText(""));
    }

    static TableName nameIn(JsonNode facts) {
        return new TableName(
                facts.path("database").asText(), facts.path("table").asText());
    }

    SwapNames at(TableName other) {
        return new SwapNames(name, other, cluster);
    }

    Sql onCluster() {
        return Sql.onCluster(cluster);
    }

    ObjectNode toJson() {
        return JsonWriter.object()
                .put("database", name.database())
                .put("table", name.table())
                .put("aside_database", aside.database())
                .put("aside", aside.table())
                .put("cluster", cluster);
    }

    void requireGrants(Session session) {
        for (TableName table : List.of(name, aside)) {
            session.requireGrant(Sql.of("SELECT, INSERT, CREATE TABLE, DROP TABLE ON ?", table));
        }
    }
}
