package dev.steward.sql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The significant tokens of a text, by index. The original text of any span can be read or replaced. */
public final class TokenSequence {
    private static final Token NOTHING = new Token(Token.Kind.SPACE, "");

    private final List<Token> all;
    private final int[] places;

    /** The tokens from {@code from}, inclusive, to {@code to}, exclusive. */
    public record Span(int from, int to) {
        public int length() {
            return to - from;
        }
    }

    public TokenSequence(String text) {
        all = Tokenizer.tokenize(text);
        places = IntStream.range(0, all.size())
                .filter(index -> all.get(index).isSignificant())
                .toArray();
    }

    public int size() {
        return places.length;
    }

    /** Returns an empty token for an index out of range, so callers need no bounds check. */
    public Token get(int index) {
        return index < 0 || index >= places.length ? NOTHING : all.get(places[index]);
    }

    public boolean spells(int index, String... words) {
        for (int offset = 0; offset < words.length; offset++) {
            if (!get(index + offset).is(words[offset])) {
                return false;
            }
        }
        return true;
    }

    /** The index after this token. For an opening bracket, it is the index after the matching closing bracket. */
    public int skip(int index) {
        int depth = 0;
        int at = index;
        do {
            depth += get(at++).nesting();
        } while (depth > 0 && at < size());
        return at;
    }

    /** The index of the first of these words outside brackets, or else {@code to}. The words must match in case. */
    public int find(Set<String> words, int from, int to) {
        int at = from;
        while (at < to && !words.contains(get(at).text())) {
            at = skip(at);
        }
        return at;
    }

    /** The comma-separated arguments in the bracket that opens at this index. */
    public List<Span> arguments(int open) {
        var arguments = new ArrayList<Span>();
        int close = get(open).is("(") ? skip(open) - 1 : open;
        int start = open + 1;
        for (int at = start; at <= close && start < close; at = at == close ? at + 1 : skip(at)) {
            if (at == close || get(at).is(",")) {
                arguments.add(new Span(start, at));
                start = at + 1;
            }
        }
        return arguments;
    }

    /** The span's original text, including spaces and comments. */
    public String text(Span span) {
        return text(span.from(), span.to());
    }

    public String text(int from, int to) {
        return to <= from ? "" : textOf(places[from], places[to - 1] + 1);
    }

    /**
     * Returns the whole text with these spans replaced. The spans must not overlap. An empty span inserts after the
     * token before it.
     */
    public String with(Map<Span, String> replacements) {
        var text = new StringBuilder();
        int copied = 0;
        for (Span span : replacements.keySet().stream()
                .sorted(Comparator.comparingInt(Span::from))
                .toList()) {
            int end = places[span.to() - 1] + 1;
            text.append(textOf(copied, span.length() == 0 ? end : places[span.from()]))
                    .append(replacements.get(span));
            copied = end;
        }
        return text.append(textOf(copied, all.size())).toString();
    }

    private String textOf(int from, int to) {
        return all.subList(from, to).stream().map(Token::text).collect(joining());
    }
}
