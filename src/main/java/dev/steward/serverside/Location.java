package dev.steward.serverside;

import static java.util.stream.Collectors.joining;

import dev.steward.failure.BadInput;
import dev.steward.profile.Secret;
import dev.steward.sql.Quote;
import dev.steward.sql.Secrets;
import dev.steward.sql.Sql;
import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where the server keeps a backup of its own: {@code Disk('backups', 'name')}, {@code File('path')} or {@code S3('url')}. */
public record Location(String kind, List<Token> arguments) {
    private static final List<String> KINDS = List.of("Disk", "File", "S3");

    /** No error repeats the text, which may hold a key. */
    public static Location parse(String text) {
        var tokens = new TokenSequence(text);
        List<TokenSequence.Span> arguments = tokens.arguments(1);
        Optional<String> kind = KINDS.stream().filter(tokens.get(0)::is).findFirst();
        if (kind.isEmpty()
                || arguments.isEmpty()
                || tokens.skip(1) != tokens.size()
                || !tokens.get(tokens.size() - 1).is(")")
                || !arguments.stream()
                        .allMatch(argument -> argument.length() == 1
                                && (tokens.get(argument.from()).isString()
                                        || tokens.get(argument.from()).isName()))) {
            throw new BadInput(
                    "That is not a place for the server's own backups.",
                    "Write Disk('backups', 'name'), File('path'), S3('url') or S3(collection, 'path').");
        }
        return new Location(
                kind.orElseThrow(),
                arguments.stream().map(argument -> tokens.get(argument.from())).toList());
    }

    /** For a server that has no credentials of its own. Only an S3 address alone takes them. */
    public Location withKeys(String accessKeyId, Secret secretKey) {
        if (!kind.equals("S3") || arguments.size() > 1 || accessKeyId.isEmpty()) {
            return this;
        }
        Stream<Token> keys =
                Stream.of(accessKeyId, secretKey.reveal()).map(key -> new Token(Token.Kind.STRING, Quote.string(key)));
        return new Location(kind, Stream.concat(arguments.stream(), keys).toList());
    }

    Sql sql() {
        return kind.equals("S3") ? Sql.foreign(text()) : Sql.of(text());
    }

    @Override
    public String toString() {
        return Secrets.masked(text());
    }

    private String text() {
        return kind
                + arguments.stream()
                        .map(argument -> argument.isString()
                                ? Quote.string(argument.value())
                                : Quote.nameIfNeeded(argument.value()))
                        .collect(joining(", ", "(", ")"));
    }
}
