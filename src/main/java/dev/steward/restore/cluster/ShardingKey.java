package dev.steward.restore.cluster;

import dev.steward.rows.RowChecksum;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.References;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How a Distributed table spreads the rows of a table over the shards of a cluster. */
record ShardingKey(Sql expression, boolean isOwn) {
    /** A key that calls one of these would put a row on several shards, or on none, because each shard computes it anew. */
    private static final Pattern UNSTEADY = Pattern.compile(
            "(?i)rand\\w*|generate\\w+|now\\w*|today|rowNumber\\w+|blockNumber|hostName|shardNum|getMacro");

    /** The keys of those Distributed tables that write into the table. One without a key gives an empty text. */
    static List<String> over(
            TableName table, Stream<Map.Entry<ObjectId, Definition>> candidates, Predicate<String> isOfCluster) {
        return candidates
                .filter(other -> other.getValue().engine().equals("Distributed")
                        && new References(other.getKey(), other.getValue(), ObjectId::isTable)
                                .all()
                                .contains(ObjectId.of(table)))
                .map(other -> TableEngine.of(other.getValue()))
                .filter(engine -> isOfCluster.test(clusterOf(engine)))
                .map(engine ->
                        engine.arguments().size() > 3 ? engine.arguments().get(3) : "")
                .distinct()
                .toList();
    }

    static String clusterOf(TableEngine distributed) {
        return Tokenizer.valueOf(distributed.arguments().get(0));
    }

    /** In the place of a random key it takes a hash, which keeps together the rows that a merge would combine. */
    static ShardingKey of(String key, Definition storage) {
        List<Token> tokens = Tokenizer.significant(key);
        if (!tokens.isEmpty()
                && IntStream.range(1, tokens.size())
                        .noneMatch(at -> tokens.get(at).is("(")
                                && UNSTEADY.matcher(tokens.get(at - 1).text()).matches())) {
            return new ShardingKey(Sql.foreign(key.replaceAll("\\R", " ")), true);
        }
        List<String> parts = Rows.areMerged(storage)
                ? ParsedDefinition.of(storage).keyOf("ORDER BY")
                : RowChecksum.hashable(storage).stream().map(Quote::name).toList();
        String values = parts.isEmpty() ? "0" : String.join(", ", parts).replaceAll("\\R", " ");
        return new ShardingKey(Sql.of("sipHash64(toString(tuple(?)))", Sql.foreign(values)), false);
    }

    /** The server takes the key as an unsigned number of 32 or 64 bits, and gives each shard as many remainders as its weight. */
    Sql conditionFor(int shard, List<Long> weights) {
        long from =
                weights.stream().limit(shard - 1L).mapToLong(Long::longValue).sum();
        Sql unsigned = isOwn
                ? Sql.of("if(byteSize(?) <= 4, toUInt64(toUInt32(?)), toUInt64(?))", expression, expression, expression)
                : expression;
        return Sql.of(
                "toInt64(? % ?) BETWEEN ? AND ?",
                unsigned, weights.stream().mapToLong(Long::longValue).sum(), from, from + weights.get(shard - 1) - 1);
    }
}
