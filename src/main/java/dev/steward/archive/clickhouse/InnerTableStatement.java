package dev.steward.archive.clickhouse;

import static java.util.stream.Collectors.joining;

import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Quote;
import java.util.stream.Stream;

/** A backup has no statement for a view's inner table, so it is made from the view's columns and engine. */
final class InnerTableStatement {
    private InnerTableStatement() {}

    static String of(Definition view) {
        ParsedDefinition parsed = ParsedDefinition.of(view);
        String entries = Stream.concat(
                        parsed.columns().entrySet().stream()
                                .map(column -> Quote.name(column.getKey()) + " "
                                        + column.getValue().text()),
                        parsed.extras().entrySet().stream().map(extra -> {
                            String[] kindAndName = extra.getKey().split(" ", 2);
                            return kindAndName[0] + " " + Quote.nameIfNeeded(kindAndName[1]) + " " + extra.getValue();
                        }))
                .collect(joining(", "));
        return "CREATE TABLE _ (" + entries + ") ENGINE = "
                + TableEngine.of(view).text()
                + Stream.of("PARTITION BY", "PRIMARY KEY", "ORDER BY", "SAMPLE BY", "TTL", "SETTINGS")
                        .filter(clause -> !parsed.clause(clause).isEmpty())
                        .map(clause -> " " + clause + " " + parsed.clause(clause))
                        .collect(joining());
    }
}
