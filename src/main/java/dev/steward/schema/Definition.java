package dev.steward.schema;

import static java.util.stream.Collectors.joining;

import dev.steward.sql.Secrets;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import dev.steward.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One object's CREATE statement, in any of its spellings: as a server shows it, or as a backup stores it.
 *
 * @param name the one or two parts that the statement itself gives; a stored statement usually says {@code _}
 * @param body all that follows the name and the UUID, untouched
 */
public record Definition(
        ObjectKind kind, List<String> name, @Nullable UUID uuid, String body) {
    public Definition {
        name = List.copyOf(name);
    }

    public static Definition parse(String statement) throws NotADefinition {
        return new DefinitionParser(statement).parse();
    }

    /** Whether the name in the statement is the full name, its last part, or the placeholder {@code _}. */
    public boolean mayBeNamed(List<String> fullName) {
        return name.equals(List.of("_"))
                || name.equals(fullName)
                || name.equals(fullName.subList(fullName.size() - 1, fullName.size()));
    }

    /**
     * The statement that creates the object again. It keeps none of the old UUIDs, because a renamed table may still
     * have one.
     */
    public Sql create(Sql target, @Nullable UUID newUuid) {
        Sql identity = newUuid == null ? target : Sql.of("? UUID ?", target, newUuid);
        return Sql.of(
                "CREATE " + kind.keywords() + " ??",
                identity,
                Sql.foreign(CreatableForm.of(this).bodyWithoutInnerUuids()));
    }

    public Sql attach(Sql target) {
        return Sql.of("ATTACH " + kind.keywords() + " ??", target, Sql.foreign(bodyWithoutInnerUuids()));
    }

    /** The statement as a server would show it under this name, for people to read. */
    public String shown(Sql target) {
        return "CREATE " + kind.keywords() + " " + target.text() + bodyWithoutInnerUuids();
    }

    /** The statement as a server's metadata file has it, which is what ch-backup stores. */
    public String stored() {
        if (kind.group() != ObjectId.Group.TABLE && kind != ObjectKind.DATABASE) {
            return "CREATE " + kind.keywords() + " " + TableName.readable(name.get(0)) + body;
        }
        String verb = kind == ObjectKind.DICTIONARY ? "CREATE " : "ATTACH ";
        return verb + kind.keywords() + " _" + (uuid == null ? "" : " UUID '" + uuid + "'") + body + "\n";
    }

    public Definition withBody(String other) {
        return new Definition(kind, name, uuid, other);
    }

    public Definition withUuid(@Nullable UUID other) {
        return new Definition(kind, name, other, body);
    }

    /** Adds the UUID of a materialized view's inner table, unless the view has a TO clause or is refreshable. */
    public Definition withInnerUuid(UUID inner) {
        return opensWith("TO") || isRefreshable()
                ? this
                : new Definition(kind, name, uuid, " TO INNER UUID '" + inner + "'" + body);
    }

    /** Whether both define the same thing, ignoring names, UUIDs and layout. A masked credential matches any string. */
    public boolean isEquivalentTo(Definition other) {
        if (kind == other.kind && body.equals(other.body)) {
            return true;
        }
        return kind == other.kind
                && Equivalence.holds(
                        Tokenizer.significant(bodyWithoutInnerUuids()),
                        Tokenizer.significant(other.bodyWithoutInnerUuids()));
    }

    /** Applies the function to each string literal, quotes included. */
    Definition withStrings(UnaryOperator<String> exchange) {
        return withBody(Tokenizer.tokenize(body).stream()
                .map(token -> token.isString() ? exchange.apply(token.text()) : token.text())
                .collect(joining()));
    }

    public boolean hasMaskedSecret() {
        return body.contains(Secrets.MASK) && tokens().stream().anyMatch(Equivalence::isMasked);
    }

    public boolean isRefreshable() {
        return opensWith("REFRESH");
    }

    /** A refreshable view without APPEND replaces all its rows at each refresh. */
    public boolean appendsOnRefresh() {
        return isRefreshable()
                && Tokenizer.significant(ParsedDefinition.of(this).clause("REFRESH")).stream()
                        .anyMatch(token -> token.is("APPEND"));
    }

    /** The engine's name as {@code system.tables} shows it. */
    public String engine() {
        if (kind != ObjectKind.TABLE && kind != ObjectKind.DATABASE) {
            return Stream.of(kind.keywords().split(" ")).map(Words::capitalized).collect(joining());
        }
        return TableEngine.of(this).name();
    }

    public boolean isMergeTree() {
        return TableEngine.of(this).isMergeTree();
    }

    public boolean isReplicated() {
        return TableEngine.of(this).family() == TableEngine.Family.REPLICATED;
    }

    /** As {@link ParsedDefinition#clause}. */
    public String clause(String keyword) {
        return ParsedDefinition.of(this).clause(keyword);
    }

    /** The table that a materialized view names after TO. */
    public Optional<TableName> target() {
        return TableName.tryParse(clause("TO"));
    }

    /** The significant tokens of the body. */
    public List<Token> tokens() {
        return Tokenizer.significant(body);
    }

    /** The body is left out because it may hold credentials. */
    @Override
    public String toString() {
        return kind.noun() + " " + String.join(".", name);
    }

    private boolean opensWith(String keyword) {
        return Token.spell(tokens(), 0, keyword);
    }

    /**
     * Drops each {@code TO INNER UUID '…'} and the similar clauses of other inner tables, with the space before them.
     */
    String bodyWithoutInnerUuids() {
        if (!body.contains("INNER")) {
            return body;
        }
        List<Token> all = Tokenizer.tokenize(body);
        List<Token> significant = all.stream().filter(Token::isSignificant).toList();
        var kept = new StringBuilder();
        var gap = new StringBuilder();
        int index = 0;
        int clauseEnd = 0;
        for (Token token : all) {
            gap.append(token.text());
            if (token.isSignificant()) {
                if (Token.spell(significant, index + 1, "INNER", "UUID")
                        && index + 3 < significant.size()
                        && significant.get(index + 3).isString()) {
                    clauseEnd = index + 4;
                }
                kept.append(index++ < clauseEnd ? "" : gap);
                gap.setLength(0);
            }
        }
        return kept.append(gap).toString();
    }
}
