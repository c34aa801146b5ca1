package dev.steward.restore.request;

import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.profile.Secret;
import dev.steward.schema.Definition;
import dev.steward.schema.NotADefinition;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Quote;
import dev.steward.sql.Secrets;
import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import dev.steward.text.Amounts;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The credentials that a server masked when a backup was made. None is replayed as it stands. */
public final class HiddenSecrets {
    private HiddenSecrets() {}

    /** For each mask in order, the words before it, by which a person knows what to give. */
    public static List<String> in(Definition definition) {
        var tokens = new TokenSequence(definition.body());
        return masksIn(tokens).stream()
                .flatMap(at -> {
                    String words = (hidesArguments(tokens, at) ? "The remaining arguments, as SQL, in " : "") + "… "
                            + tokens.text(Math.max(0, at - 5), at + 1).replaceAll("\\s+", " ");
                    int count = piecesAround(tokens.get(at)).size() - 1;
                    return IntStream.rangeClosed(1, count)
                            .mapToObj(nth -> count == 1 ? words : words + " (" + nth + " of " + count + ")");
                })
                .toList();
    }

    public static Definition fill(ObjectId id, Definition definition, List<Secret> given) {
        if (!definition.hasMaskedSecret()) {
            return definition;
        }
        var tokens = new TokenSequence(definition.body());
        int wanted = in(definition).size();
        if (given.size() != wanted
                || given.stream().anyMatch(secret -> secret.reveal().contains(Secrets.MASK))) {
            throw new Refusal(
                    "The backup lacks " + Amounts.count(wanted, "credential") + " of " + id + ": "
                            + String.join("; ", in(definition)),
                    Remedy.of("Give the value of each [HIDDEN].", Action.GIVE_CREDENTIALS, id.toString()));
        }
        var filled = new HashMap<TokenSequence.Span, String>();
        Iterator<Secret> secrets = given.iterator();
        for (int at : masksIn(tokens)) {
            String value = piecesAround(tokens.get(at)).stream()
                    .reduce((before, after) -> before + secrets.next().reveal() + after)
                    .orElseThrow();
            filled.put(new TokenSequence.Span(at, at + 1), hidesArguments(tokens, at) ? value : Quote.string(value));
        }
        try {
            return definition.withBody(
                    Definition.parse("CREATE VIEW _" + tokens.with(filled)).body());
        } catch (NotADefinition e) {
            throw new BadInput(
                    "With what was given, the statement of " + id + " cannot be used: " + e.reason() + ".",
                    "Quote strings as in SQL.");
        }
    }

    /** A URL may have several masks. */
    private static List<String> piecesAround(Token masked) {
        return List.of(masked.value().split(Pattern.quote(Secrets.MASK), -1));
    }

    private static List<Integer> masksIn(TokenSequence tokens) {
        return IntStream.range(0, tokens.size())
                .filter(at -> tokens.get(at).isString() && tokens.get(at).text().contains(Secrets.MASK))
                .boxed()
                .toList();
    }

    /** In {@code encrypt} and its like, one mask stands for all that follows the mode. */
    private static boolean hidesArguments(TokenSequence tokens, int at) {
        return tokens.get(at + 1).is(")")
                && tokens.get(at - 3).is("(")
                && tokens.get(at - 4).text().matches("(?i).*(crypt|crypt_mysql)");
    }
}
