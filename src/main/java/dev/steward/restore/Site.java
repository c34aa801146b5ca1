package dev.steward.restore;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.json.JsonWriter;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;

/**
 * A table's name, and the name beside it under which a table is built or kept.
 *
 * @param cluster empty for this server only
 */
record Site(TableName name, TableName aside, String cluster) {

    static Site fromJson(JsonNode facts) {
        String database = facts.path("database").asText();
        return new Site(
                new TableName(database, facts.path("table").asText()),
                new TableName(database, facts.path("aside").asText()),
                facts.path("cluster").asText(""));
    }

    Sql onCluster() {
        return Sql.onCluster(cluster);
    }

    ObjectNode toJson() {
        return JsonWriter.object()
                .put("database", name.database())
                .put("table", name.table())
                .put("aside", aside.table())
                .put("cluster", cluster);
    }

    void requireGrants(Session session) {
        for (TableName table : List.of(name, aside)) {
            session.requireGrant(Sql.of("SELECT, INSERT, CREATE TABLE, DROP TABLE ON ?", table));
        }
    }
}
