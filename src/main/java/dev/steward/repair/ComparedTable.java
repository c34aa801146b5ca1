package dev.steward.repair;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Session;
import dev.steward.extract.BareTable;
import dev.steward.rows.Expiry;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import dev.steward.sql.Tokenizer;
import dev.steward.table.FoundTable;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A live table, and the expressions by which its rows are compared.
 *
 * @param holder the table itself, or a materialized view's inner table
 * @param returning the steps that add the chosen columns which have been dropped
 * @param key expressions, as they are written
 * @param compared the columns in which two rows of one key may differ
 */
record ComparedTable(
        FoundTable owner,
        FoundTable holder,
        ColumnMatch match,
        List<AddColumn> returning,
        List<String> key,
        boolean keyIsChosen,
        List<String> compared) {
    /** Each merge may leave the values of these aggregates in another order. */
    private static final Pattern SET_OF_VALUES =
            Pattern.compile("(Simple)?AggregateFunction\\(groupUniqArray(Array)?(If)?[,(]");

    TableName name() {
        return owner.name();
    }

    /** With the columns that return. */
    Definition definition() {
        FoundTable altered = returning.isEmpty()
                ? holder
                : returning.get(returning.size() - 1).result();
        return altered.definition();
    }

    List<String> columns() {
        return Rows.storedColumns(definition());
    }

    boolean isInParts() {
        return definition().isMergeTree();
    }

    /** Whether its rows with the same key become one. */
    boolean isMerged() {
        return Rows.areMerged(definition());
    }

    boolean isReplacing() {
        return Rows.areReplaced(definition());
    }

    /** Whether its merges add up, aggregate or cancel the rows of a key. */
    boolean isFolding() {
        return isMerged() && !isReplacing();
    }

    /** The same rows and keys, for the scratch engine. A tombstone is an ordinary row there, so that it is seen. */
    Definition scratchShape(boolean withDefaults) {
        Definition bare = withDefaults ? BareTable.withDefaults(definition()) : BareTable.of(definition());
        TableEngine engine = TableEngine.of(definition());
        List<String> arguments = isReplacing() ? replacingArgument(0).stream().toList() : engine.ownArguments();
        return isMerged() ? TableEngine.of(bare).replacedIn(bare, engine.plainName(), arguments) : bare;
    }

    Sql finalIfMerged() {
        return Sql.of(isMerged() ? " FINAL" : "");
    }

    /** Sums stay within their partitions, but a query takes the newest row of a key from any partition. */
    Session readingFinal(Session session) {
        return session.preferring(Map.of("do_not_merge_across_partitions_select_final", isFolding() ? "1" : "0"));
    }

    /** No update moves a row to another partition, so a sorting key identifies a row only within its partition. */
    boolean isKeyWithinPartitions() {
        return isFolding() || (!keyIsChosen && !isReplacing());
    }

    Sql keyHash() {
        return keyHash(isKeyWithinPartitions());
    }

    Sql keyHash(boolean withPartition) {
        return hashOf(keyValues(withPartition));
    }

    /** Two keys may share this hash, so it can only show that keys differ. */
    Sql quickKeyHash(boolean withPartition) {
        return Sql.of("cityHash64?", keyValues(withPartition).toList());
    }

    /** The columns that the table's sorting key and partition key use. */
    List<String> keyColumns() {
        ParsedDefinition parsed = ParsedDefinition.of(definition());
        Set<String> used = namesIn(List.of(parsed.clause("ORDER BY"), parsed.clause("PARTITION BY")));
        return columns().stream().filter(used::contains).toList();
    }

    private Stream<Sql> keyValues(boolean withPartition) {
        Map<String, String> types = Rows.storedTypes(definition());
        return Stream.concat(
                Stream.of(Sql.of("_partition_id")).filter(any -> withPartition),
                key.stream().map(expression -> {
                    var tokens = new TokenSequence(expression);
                    String type = tokens.size() == 1 ? types.get(tokens.get(0).value()) : null;
                    return type != null
                            ? RowChecksum.identityOf(tokens.get(0).value(), type)
                            : Sql.of("formatRow('RowBinary', tuple(?))", Sql.foreign(expression));
                }));
    }

    /** Equal for rows that have the same key and version, and the same values in the compared columns. */
    Sql rowHash() {
        Map<String, ParsedDefinition.Column> columns = Rows.columnsOf(definition());
        return hashOf(Stream.concat(
                Stream.of(keyHash(), Sql.of("toString(?)", version()), isTombstone()),
                compared.stream().map(name -> valueOf(name, requireNonNull(columns.get(name))))));
    }

    boolean hasVersions() {
        return replacingArgument(0).isPresent();
    }

    Sql version() {
        return Sql.foreign(replacingArgument(0).orElse("0"));
    }

    Sql isTombstone() {
        return Sql.of("toUInt8(?)", Sql.foreign(replacingArgument(1).orElse("0")));
    }

    /** The server computes these again, because their inputs change. It cannot do that if an input was EPHEMERAL. */
    List<String> materializedFromCompared() {
        Set<String> lost = ephemeralNames();
        Predicate<ParsedDefinition.Column> follows = column -> {
            Set<String> inputs = namesIn(List.of(column.expression()));
            return has(column, "MATERIALIZED")
                    && !Collections.disjoint(inputs, compared)
                    && Collections.disjoint(inputs, lost);
        };
        return Rows.columnsWhere(definition(), follows).stream()
                .filter(name -> !compared.contains(name))
                .toList();
    }

    /** The EPHEMERAL columns, and the ALIAS columns that read one. An expression may spell n.a as two names. */
    private Set<String> ephemeralNames() {
        var names = new HashSet<String>();
        Predicate<ParsedDefinition.Column> isLost = column -> !column.stored()
                && (has(column, "EPHEMERAL") || !Collections.disjoint(namesIn(List.of(column.text())), names));
        int known;
        do {
            known = names.size();
            for (String name : Rows.columnsWhere(definition(), isLost)) {
                names.add(name);
                names.add(name.split("\\.", -1)[0]);
            }
        } while (names.size() > known);
        return names;
    }

    private static boolean has(ParsedDefinition.Column column, String keyword) {
        return Tokenizer.significant(column.text()).stream().anyMatch(token -> token.is(keyword));
    }

    private Optional<String> replacingArgument(int index) {
        return TableEngine.of(definition()).ownArguments().stream()
                .filter(any -> isReplacing())
                .skip(index)
                .findFirst();
    }

    /** A value that its column's TTL removes is no difference. Equal aggregates can have different states. */
    private static Sql valueOf(String name, ParsedDefinition.Column column) {
        boolean isState = column.type().startsWith("AggregateFunction(");
        Sql result = Sql.of(isState ? "finalizeAggregation(?)" : "?", Sql.name(name));
        Sql value = SET_OF_VALUES.matcher(column.type()).lookingAt()
                ? Sql.of("toString(arraySort(?))", result)
                : isState ? Sql.of("toString(tuple(?))", result) : RowChecksum.identityOf(name, column.type());
        return column.ttl().isEmpty()
                ? value
                : Sql.of("if(?, 0, cityHash64(?))", Expiry.hasPassed(column.ttl()), value);
    }

    private static Sql hashOf(Stream<Sql> values) {
        return Sql.of(
                "sipHash128(?)",
                Sql.join(", ", Stream.concat(Stream.of(Sql.of("0")), values).toList()));
    }

    static Set<String> namesIn(List<String> expressions) {
        return expressions.stream()
                .flatMap(expression -> Tokenizer.significant(expression).stream())
                .filter(Token::isName)
                .map(Token::value)
                .collect(toSet());
    }
}
