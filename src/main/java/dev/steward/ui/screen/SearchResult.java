package dev.steward.ui.screen;

import java.util.AbstractList;
import java.util.List;
import java.util.function.Function;

/**
 * Something that the search can find.
 *
 * @param outcome what choosing it does
 */
public record SearchResult(String name, Kind kind, String outcome, Runnable open) {
    public enum Kind {
        ACTION,
        TABLE,
        STATE
    }

    public static SearchResult ofTable(Object name, String outcome, Runnable open) {
        return new SearchResult(name.toString(), Kind.TABLE, outcome, open);
    }

    /** A view of the list and no copy, because 100,000 results that stay in memory make for long garbage collections. */
    public static <T> List<SearchResult> forEachOf(List<T> found, Function<T, SearchResult> result) {
        return new AbstractList<>() {
            @Override
            public SearchResult get(int index) {
                return result.apply(found.get(index));
            }

            @Override
            public int size() {
                return found.size();
            }
        };
    }
}
