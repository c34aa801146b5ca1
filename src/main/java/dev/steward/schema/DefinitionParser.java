package dev.steward.schema;

import static java.util.stream.Collectors.joining;

import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Splits a CREATE or ATTACH statement into its head, which Steward rewrites, and its body, which it keeps. */
final class DefinitionParser {
    /**
     * By default a server parses no deeper than this. Deeper nesting would overflow the stack of the code that reads
     * definitions.
     */
    private static final int DEEPEST = 1000;

    private final List<Token> tokens;
    private int position;

    DefinitionParser(String statement) {
        tokens = Tokenizer.tokenize(statement);
    }

    Definition parse() throws NotADefinition {
        if (!accept("CREATE") && !accept("ATTACH")) {
            throw new NotADefinition("it does not begin with CREATE or ATTACH");
        }
        ObjectKind kind = kind();
        var name = new ArrayList<>(List.of(namePart()));
        if (accept(".")) {
            name.add(namePart());
        }
        UUID uuid = accept("UUID") ? uuid() : null;
        List<Token> body = tokens.subList(position, tokens.size());
        requireOneLocalStatement(body.stream().filter(Token::isSignificant).toList());
        String text = body.stream().map(Token::text).collect(joining());
        return new Definition(kind, name, uuid, text.stripTrailing());
    }

    private ObjectKind kind() throws NotADefinition {
        for (ObjectKind kind : ObjectKind.values()) {
            int start = position;
            if (Stream.of(kind.keywords().split(" ")).allMatch(this::accept)) {
                return kind;
            }
            position = start;
        }
        throw new NotADefinition("it defines a kind of object that a backup cannot hold");
    }

    private String namePart() throws NotADefinition {
        return next(Token::isName)
                .orElseThrow(() -> new NotADefinition("it names no object"))
                .value();
    }

    private UUID uuid() throws NotADefinition {
        try {
            return UUID.fromString(next(Token::isString).map(Token::value).orElse(""));
        } catch (IllegalArgumentException e) {
            throw new NotADefinition("its UUID is malformed");
        }
    }

    private static void requireOneLocalStatement(List<Token> body) throws NotADefinition {
        if (!body.isEmpty() && body.get(0).isAny("ON", "FROM", "NOT", ".")) {
            throw new NotADefinition("it has a clause, such as ON CLUSTER, that is not allowed in a stored definition");
        }
        int depth = 0;
        for (int i = 0; i < body.size(); i++) {
            depth = Math.max(0, depth + body.get(i).nesting());
            if (depth > DEEPEST) {
                throw new NotADefinition("its brackets nest more than " + DEEPEST + " deep");
            }
            if (body.get(i).kind() == Token.Kind.UNCLOSED) {
                throw new NotADefinition("it ends inside a quote or comment");
            }
            if (body.get(i).is(";") || (body.get(i).is("PARALLEL") && Token.spell(body, i + 1, "WITH"))) {
                throw new NotADefinition("it holds more than one statement");
            }
        }
    }

    private boolean accept(String keywordOrSymbol) {
        return next(token -> token.is(keywordOrSymbol)).isPresent();
    }

    /** Takes the next significant token, if it is one of those wanted. */
    private Optional<Token> next(Predicate<Token> wanted) {
        int at = position;
        while (at < tokens.size() && !tokens.get(at).isSignificant()) {
            at++;
        }
        if (at == tokens.size() || !wanted.test(tokens.get(at))) {
            return Optional.empty();
        }
        position = at + 1;
        return Optional.of(tokens.get(at));
    }
}
