package dev.steward.clickhouse;

import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;

/**
 * Conditions on the rows of {@code system.query_log}. The log puts backticks around some names, and which ones depends on the
 * server's version. So each condition takes a name both with and without them.
 */
public final class QueryLog {
    private QueryLog() {}

    public static Sql uses(TableName table) {
        List<String> names = spellingsOf(table.database()).stream()
                .flatMap(database -> spellingsOf(table.table()).stream().map(name -> database + "." + name))
                .toList();
        return Sql.of("hasAny(tables, [?])", Sql.join(", ", names));
    }

    public static Sql usesDatabase(String database) {
        return Sql.of("hasAny(databases, [?])", Sql.join(", ", spellingsOf(database)));
    }

    private static List<String> spellingsOf(String name) {
        return List.of(TableName.readable(name), Quote.name(name));
    }
}
