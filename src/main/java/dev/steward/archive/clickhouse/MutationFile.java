package dev.steward.archive.clickhouse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.steward.rows.PartName;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.Quote;
import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A mutation that had not finished when the backup was made.
 *
 * @param blocks by partition, the block number below which it applies; a table that is not replicated has one, under an empty name
 */
record MutationFile(String id, Map<String, Long> blocks, List<String> commands) {
    private static final Pattern BLOCK = Pattern.compile("(?:block number: |([\\w-]+)\\t)(\\d{1,18})");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);
    private static final String COMMANDS = "commands: ";
    private static final List<String> VERBS =
            List.of("DELETE", "UPDATE", "RENAME", "DROP", "CLEAR", "MODIFY", "MATERIALIZE", "APPLY", "ADD", "ALTER");

    /** Empty if the file is not of a form that Steward knows. */
    static Optional<MutationFile> parse(String id, byte[] file) {
        var blocks = new HashMap<String, Long>();
        var commands = new ArrayList<String>();
        // The commands may have strings that are not UTF-8.
        new String(file, ISO_8859_1).lines().forEach(line -> {
            Matcher block = BLOCK.matcher(line);
            if (block.matches()) {
                blocks.put(requireNonNullElse(block.group(1), ""), Long.parseLong(block.group(2)));
            } else if (line.startsWith(COMMANDS)) {
                commands.addAll(split(Quote.decode(
                        unescaped(line.substring(COMMANDS.length())).getBytes(ISO_8859_1))));
            }
        });
        return Optional.of(new MutationFile(id, blocks, commands))
                .filter(any -> !blocks.isEmpty() && !commands.isEmpty());
    }

    List<PendingMutation> pendingFor(PartName part) {
        return part.version() < blocks.getOrDefault("", blocks.getOrDefault(part.partition(), 0L))
                ? commands.stream()
                        .map(command -> new PendingMutation(id, command, SavedPartition.UNCOUNTED))
                        .toList()
                : List.of();
    }

    private static String unescaped(String text) {
        return ESCAPE.matcher(text).replaceAll(escape -> {
            int letter = "0bfnrt".indexOf(escape.group(1));
            return Matcher.quoteReplacement(
                    letter < 0 ? escape.group(1) : String.valueOf("\0\b\f\n\r\t".charAt(letter)));
        });
    }

    /** Newer servers put each command in brackets. Without them, a comma may also separate the columns of one UPDATE. */
    private static List<String> split(String list) {
        var tokens = new TokenSequence("(" + list + ")");
        var spans = new ArrayList<TokenSequence.Span>();
        for (TokenSequence.Span span : tokens.arguments(0)) {
            Token first = tokens.get(span.from());
            if (first.is("(")) {
                spans.add(new TokenSequence.Span(span.from() + 1, span.to() - 1));
            } else if (spans.isEmpty()
                    || (VERBS.contains(first.text())
                            && !tokens.get(span.from() + 1).is("="))) {
                spans.add(span);
            } else {
                spans.add(new TokenSequence.Span(spans.remove(spans.size() - 1).from(), span.to()));
            }
        }
        return spans.stream().map(tokens::text).toList();
    }
}
