package dev.steward.access;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.steward.sql.Quote;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A list of users and roles in a statement: {@code a, b}, {@code NONE}, {@code ALL} or {@code ALL EXCEPT a}. */
public record NameList(boolean all, SortedSet<String> names, SortedSet<String> except) {
    static NameList parse(String text) {
        var list = new NameList(false, new TreeSet<>(), new TreeSet<>());
        boolean all = false;
        SortedSet<String> filling = list.names;
        for (Token token : Tokenizer.significant(text)) {
            switch (token.text()) {
                case "ALL", "ANY" -> all = true;
                case "EXCEPT" -> filling = list.except;
                case "NONE", "," -> {}
                default -> filling.add(token.value());
            }
        }
        return new NameList(all, list.names, list.except);
    }

    /** Whether it takes in a user who goes by these names: their own, and those of their roles. */
    public boolean covers(Collection<String> namesOfUser) {
        return (all || !Collections.disjoint(names, namesOfUser)) && Collections.disjoint(except, namesOfUser);
    }

    public NameList keeping(Predicate<String> wanted) {
        return new NameList(
                all,
                sorted(names.stream().filter(wanted)),
                sorted(except.stream().filter(wanted)));
    }

    /** With the names that the other list has, each on the same side of EXCEPT. */
    public NameList with(NameList other) {
        return new NameList(
                all,
                sorted(Stream.concat(names.stream(), other.names.stream().filter(any -> !all))),
                sorted(Stream.concat(except.stream(), other.except.stream())));
    }

    /** No longer takes in this user, whichever of their roles it names. */
    public NameList sparing(String user) {
        return new NameList(
                all,
                sorted(names.stream().filter(name -> !name.equals(user))),
                sorted(Stream.concat(except.stream(), Stream.of(user))));
    }

    /** The keyword is how the clause says "all". */
    String text(String keyword) {
        if (!all && names.isEmpty()) {
            return "NONE";
        }
        return (all ? keyword : quoted(names)) + (except.isEmpty() ? "" : " EXCEPT " + quoted(except));
    }

    private static String quoted(Set<String> some) {
        return some.stream().map(Quote::name).collect(joining(", "));
    }

    private static SortedSet<String> sorted(Stream<String> some) {
        return some.collect(toCollection(TreeSet::new));
    }
}
