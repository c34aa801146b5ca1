package dev.steward.faults;

import static java.util.stream.Collectors.joining;

import dev.steward.sql.Quote;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tables with rows, and views and dictionaries on them, under awkward names. */
final class RandomSchema {
    private static final List<String> NAME_PARTS = List.of(
            "a",
            "Order",
            "select",
            "FROM",
            "TTL",
            "a b",
            "a.b",
            "a-b",
            "100%",
            "it's",
            "`",
            "\"",
            "\\",
            "/",
            "../",
            "?",
            "{x}",
            "--",
            "/*",
            "é",
            "日本",
            "\uD83D\uDE00",
            "\t",
            "x".repeat(20));
    private static final List<String> SCALARS = List.of(
            "UInt8",
            "Int64",
            "UInt256",
            "Float32",
            "Float64",
            "Bool",
            "String",
            "FixedString(3)",
            "UUID",
            "IPv4",
            "IPv6",
            "Date",
            "Date32",
            "DateTime('Asia/Kathmandu')",
            "DateTime64(6, 'UTC')",
            "Decimal(38, 9)",
            "Enum8('a,' = 1, 'b\\'' = -2)");
    private static final List<String> ENGINES = List.of(
            "MergeTree ORDER BY id",
            "MergeTree PARTITION BY id % 4 ORDER BY tuple()",
            "MergeTree PARTITION BY (id % 2, toString(id % 3)) ORDER BY (id, -id) SETTINGS index_granularity = 7",
            "ReplacingMergeTree PARTITION BY id % 2 ORDER BY id",
            "Log",
            "TinyLog",
            "StripeLog",
            "Memory");

    final List<String> databases;
    final List<String> statements = new ArrayList<>();

    /** All that can be selected from. */
    final List<TableName> objects = new ArrayList<>();

    private final Map<TableName, String> structures = new HashMap<>();
    private final Random random;
    private int names;

    RandomSchema(long seed) {
        random = new Random(seed);
        databases = Stream.generate(() -> "steward_test_" + name()).limit(2).toList();
        databases.forEach(database -> statements.add("CREATE DATABASE " + Quote.name(database)));
        List<TableName> tables =
                Stream.generate(this::addTable).limit(2 + random.nextInt(4)).toList();
        IntStream.range(0, random.nextInt(6)).forEach(n -> addDependent(oneOf(tables), oneOf(objects)));
        tables.forEach(table -> statements.add(
                "INSERT INTO " + sql(table) + " SELECT * REPLACE (rowNumberInAllBlocks() AS id) FROM generateRandom("
                        + Quote.string(structures.get(table)) + ", " + random.nextInt(1000) + ", 9, 3) LIMIT "
                        + oneOf(List.of(0, 1, 300))));
    }

    private TableName addTable() {
        String columns = "id UInt64"
                + Stream.generate(() -> ", " + Quote.name(name().replace(".", "")) + " " + type(2))
                        .limit(1 + random.nextInt(5))
                        .collect(joining());
        TableName table = add(
                "TABLE",
                "(" + columns
                        + oneOf(List.of(
                                "",
                                ", noise UInt32 MATERIALIZED rand()",
                                ", twice UInt64 ALIAS id * 2",
                                ", raw String EPHEMERAL"))
                        + ") ENGINE = " + oneOf(ENGINES) + " COMMENT " + Quote.string(name()));
        structures.put(table, columns);
        return table;
    }

    private void addDependent(TableName table, TableName other) {
        switch (random.nextInt(4)) {
            case 0 ->
                add("VIEW", "AS SELECT id FROM " + sql(table) + " WHERE id IN (SELECT id FROM " + sql(other) + ")");
            case 1 ->
                add(
                        "MATERIALIZED VIEW",
                        "ENGINE = MergeTree ORDER BY id AS SELECT id, rand() AS noise FROM " + sql(table));
            case 2 ->
                add(
                        "MATERIALIZED VIEW",
                        "TO " + sql(add("TABLE", "(id UInt64) ENGINE = MergeTree ORDER BY id")) + " AS SELECT id FROM "
                                + sql(table));
            default ->
                add(
                        "DICTIONARY",
                        "(id UInt64) PRIMARY KEY id SOURCE(CLICKHOUSE(DB " + Quote.string(table.database()) + " TABLE "
                                + Quote.string(table.table()) + ")) LAYOUT(DIRECT())");
        }
    }

    private TableName add(String kind, String body) {
        var name = new TableName(oneOf(databases), name());
        statements.add("CREATE " + kind + " " + sql(name) + " " + body);
        objects.add(name);
        return name;
    }

    private String type(int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(8)) {
            case 1 -> "Nullable(" + oneOf(SCALARS) + ")";
            case 2 -> oneOf(List.of("LowCardinality(String)", "LowCardinality(Nullable(String))"));
            case 3 -> "Array(" + type(depth - 1) + ")";
            case 4 -> "Tuple(a " + type(depth - 1) + ", `b c` " + type(depth - 1) + ")";
            case 5 -> "Map(String, " + type(depth - 1) + ")";
            default -> oneOf(SCALARS);
        };
    }

    private String name() {
        return oneOf(NAME_PARTS) + names++ + oneOf(NAME_PARTS);
    }

    private static String sql(TableName name) {
        return Quote.name(name.database()) + "." + Quote.name(name.table());
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
