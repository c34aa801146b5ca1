package dev.steward.clickhouse;

import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the user and their roles have been granted, read from {@code SHOW GRANTS}, which every version has. When in doubt it answers
 * "allowed", because the server itself decides when a plan is checked.
 */
public final class Grants {
    /** Used when the grants cannot be read. */
    public static final Grants ALL =
            new Grants(List.of(List.of(new Line(true, Set.of("ALL"), new Name("", true), new Name("", true)))));

    private static final Pattern ALTER_OF_TABLE = Pattern.compile("ALTER (DELETE|UPDATE|TTL|MOVE PARTITION)");

    /** For each grantee, in the server's order: a later line makes an exception to an earlier one. */
    private final List<List<Line>> grantees;

    /** One GRANT or REVOKE. A name that ended in a star is a prefix. */
    private record Line(boolean grants, Set<String> privileges, Name database, Name table) {
        boolean names(String privilege) {
            return privileges.contains("ALL")
                    || privileges.contains(privilege)
                    || privileges.contains(privilege.replaceFirst(" .*", ""))
                    || (privileges.contains("ALTER TABLE")
                            && ALTER_OF_TABLE.matcher(privilege).matches());
        }
    }

    private record Name(String text, boolean prefix) {
        boolean isSystem() {
            return text.matches("(?i)system|information_schema");
        }

        boolean covers(String name) {
            return prefix ? name.startsWith(text) : name.equals(text);
        }
    }

    private Grants(List<List<Line>> grantees) {
        this.grantees = grantees;
    }

    public static Grants of(Session session) {
        try {
            var listings = new ArrayList<List<String>>();
            listings.add(session.strings(Sql.of("SHOW GRANTS")));
            for (String role : session.strings(Sql.of("SELECT arrayJoin(enabledRoles())"))) {
                listings.add(session.strings(Sql.of("SHOW GRANTS FOR ?", Sql.name(role))));
            }
            return parse(listings);
        } catch (ServerFailure failure) {
            if (failure.isOutage()) {
                throw failure;
            }
            return ALL;
        }
    }

    static Grants parse(List<List<String>> listings) {
        return new Grants(listings.stream()
                .map(listing -> listing.stream().flatMap(Grants::linesOf).toList())
                .toList());
    }

    public boolean allow(String privilege, TableName table) {
        return isGrantedLast(
                privilege, line -> line.database.covers(table.database()) && line.table.covers(table.table()));
    }

    /** Like {@link #allow}, but an empty name means all databases or tables, and a revoke on any one of them counts. */
    public boolean allowThroughout(String privilege, TableName tables) {
        return isGrantedLast(
                privilege,
                line -> (line.database.covers(tables.database())
                                || (!line.grants && tables.database().isEmpty()))
                        && (line.table.covers(tables.table())
                                || (!line.grants && tables.table().isEmpty())));
    }

    /** Whether the privilege is granted on anything outside the system databases. */
    public boolean allowSomewhere(String privilege) {
        return grantees.stream()
                .flatMap(List::stream)
                .anyMatch(line -> line.grants && line.names(privilege) && !line.database.isSystem());
    }

    public boolean allowAnything() {
        return grantees.stream().flatMap(List::stream).anyMatch(line -> line.grants && !line.database.isSystem());
    }

    /** Whether for some grantee the last line that applies is a GRANT. */
    private boolean isGrantedLast(String privilege, Predicate<Line> applies) {
        return grantees.stream()
                .anyMatch(lines -> lines.stream()
                        .filter(line -> line.names(privilege) && applies.test(line))
                        .reduce((earlier, later) -> later)
                        .filter(Line::grants)
                        .isPresent());
    }

    /** A statement may have several clauses of the form {@code privileges ON target}. A statement that grants a role has none. */
    private static Stream<Line> linesOf(String statement) {
        List<Token> tokens = Tokenizer.significant(statement);
        if (tokens.isEmpty() || Token.spell(tokens, 0, "REVOKE", "GRANT", "OPTION")) {
            return Stream.empty();
        }
        boolean grants = tokens.get(0).is("GRANT");
        var lines = new ArrayList<Line>();
        var rest = new ArrayDeque<>(tokens.subList(1, tokens.size()));
        while (!rest.isEmpty()) {
            Set<String> privileges = privilegesFrom(rest, grants);
            Name database = nameFrom(rest);
            if (skip(rest, ".")) {
                lines.add(new Line(grants, privileges, database, nameFrom(rest)));
            }
            if (!skip(rest, ",")) {
                break;
            }
        }
        return lines.stream();
    }

    /** Consumes the tokens up to and including ON. A grant of some columns counts for the table, and a revoke of some does not. */
    private static Set<String> privilegesFrom(Deque<Token> rest, boolean grants) {
        var privileges = new HashSet<String>();
        var words = new ArrayList<String>();
        while (!rest.isEmpty()) {
            Token token = rest.remove();
            if (token.is("(")) {
                while (!rest.isEmpty() && !skip(rest, ")")) {
                    rest.remove();
                }
                if (!grants) {
                    words.clear();
                }
            } else if (token.is(",") || token.is("ON")) {
                privileges.add(String.join(" ", words));
                words.clear();
                if (token.is("ON")) {
                    break;
                }
            } else {
                words.add(token.text().toUpperCase(Locale.ROOT));
            }
        }
        return privileges;
    }

    private static Name nameFrom(Deque<Token> rest) {
        String text = !rest.isEmpty() && rest.element().isName() ? rest.remove().value() : "";
        return new Name(text, skip(rest, "*"));
    }

    private static boolean skip(Deque<Token> rest, String symbol) {
        return !rest.isEmpty() && rest.element().is(symbol) && rest.poll() != null;
    }
}
