package dev.steward.meltano;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/**
 * Selects state IDs. Only {@code *} and {@code ?} are wildcards. Unlike in Meltano, {@code _} and {@code %} are
 * ordinary characters.
 */
public final class IdFilter {
    private IdFilter() {}

    /** Matches whole IDs, case-sensitively. */
    public static Predicate<String> glob(String glob) {
        int[] pattern = glob.codePoints().toArray();
        return glob.equals("*")
                ? id -> true
                : id -> matches(pattern, id.codePoints().toArray());
    }

    /** For a search box: a glob if the text has a wildcard, otherwise words that must all occur, in any case. */
    public static Predicate<String> search(String text) {
        String wanted = text.strip().toLowerCase(Locale.ROOT);
        List<String> words = List.of(wanted.split("\\s+", -1));
        Predicate<String> test = wanted.contains("*") || wanted.contains("?")
                ? glob(wanted)
                : id -> words.stream().allMatch(id::contains);
        return wanted.isEmpty() ? id -> true : id -> test.test(id.toLowerCase(Locale.ROOT));
    }

    /** Backtracks only to the latest star, so no pattern takes exponential time, as a regular expression could. */
    private static boolean matches(int[] pattern, int[] id) {
        int p = 0;
        int i = 0;
        int star = -1;
        int resume = 0;
        while (i < id.length) {
            if (p < pattern.length && pattern[p] == '*') {
                star = p++;
                resume = i;
            } else if (p < pattern.length && (pattern[p] == '?' || pattern[p] == id[i])) {
                p++;
                i++;
            } else if (star >= 0) {
                p = star + 1;
                i = ++resume;
            } else {
                return false;
            }
        }
        return Arrays.stream(pattern, p, pattern.length).allMatch(c -> c == '*');
    }
}
