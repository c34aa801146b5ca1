package dev.steward.ui.ingest;

import static java.util.stream.Collectors.joining;

import dev.steward.failure.BadInput;
import dev.steward.sql.TableName;
import dev.steward.sql.TokenSequence;
import dev.steward.ui.model.Messages;
import java.util.List;

/** Names in a text field, with commas between them and backticks around an odd one. */
final class Names {

    private Names() {}

    static List<String> in(String text) {
        var phrase = new TokenSequence("(" + text + "\n)");
        if (phrase.skip(0) != phrase.size() || !phrase.get(phrase.size() - 1).is(")")) {
            throw new BadInput(
                    Messages.of("names.quoteOrBracketIs", text), Messages.of("names.putBackticksAroundName"));
        }
        return phrase.arguments(0).stream()
                .filter(span -> span.length() > 0)
                .map(span -> span.length() == 1 ? phrase.get(span.from()).value() : phrase.text(span))
                .toList();
    }

    static String spelled(List<String> names) {
        return names.stream().map(TableName::readable).collect(joining(", "));
    }
}
