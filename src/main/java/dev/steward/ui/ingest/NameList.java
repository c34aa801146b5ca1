package dev.steward.ui.ingest;

import static java.util.stream.Collectors.joining;

import dev.steward.failure.BadInput;
import dev.steward.sql.TableName;
import dev.steward.sql.TokenSequence;
import dev.steward.ui.model.Messages;
import java.util.List;

/** Names in a text field, separated by commas. A name that is not a plain identifier is in backticks. */
final class NameList {
    private NameList() {}

    static List<String> in(String text) {
        var tokens = new TokenSequence("(" + text + "\n)");
        if (tokens.skip(0) != tokens.size() || !tokens.get(tokens.size() - 1).is(")")) {
            throw new BadInput(
                    Messages.of("names.quoteOrBracketIs", text), Messages.of("names.putBackticksAroundName"));
        }
        return tokens.arguments(0).stream()
                .filter(span -> span.length() > 0)
                .map(span -> span.length() == 1 ? tokens.get(span.from()).value() : tokens.text(span))
                .toList();
    }

    static String joined(List<String> names) {
        return names.stream().map(TableName::readable).collect(joining(", "));
    }
}
