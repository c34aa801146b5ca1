package dev.steward.restore;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.json.JsonWriter;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/**
 * A table's name, and the name beside it under which a table is built or kept.
 *
 * @param cluster empty for this server only
 */
record Site(TableName name, TableName aside, String cluster) {
    private static final String PREFIX = "_aside_";

    /** A name must leave room in a file's name for a UUID. */
    private static final int LONGEST_STEM = 40;

    static TableName asideFor(TableName name, Instant now) {
        String stem = name.table()
                .codePoints()
                .limit(LONGEST_STEM)
                .mapToObj(Character::toString)
                .collect(joining())
                .replaceAll("\\W", "_");
        return new TableName(
                name.database(),
                PREFIX + stem + "_" + Times.stamp(now) + "_"
                        + UUID.randomUUID().toString().substring(0, 4));
    }

    static boolean isAside(TableName name) {
        return name.table().startsWith(PREFIX);
    }

    static Sql clause(String cluster) {
        return cluster.isEmpty() ? Sql.of("") : Sql.of(" ON CLUSTER ?", Sql.name(cluster));
    }

    static Site fromJson(JsonNode facts) {
        String database = facts.path("database").asText();
        return new Site(
                new TableName(database, facts.path("table").asText()),
                new TableName(database, facts.path("aside").asText()),
                facts.path("cluster").asText(""));
    }

    Sql onCluster() {
        return clause(cluster);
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
