package dev.steward.access;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.steward.archive.AccessEntity.Kind;
import dev.steward.sql.Quote;
import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import dev.steward.sql.Tokenizer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the statements of accounts, as SHOW ACCESS prints them or as a server's files have them. */
public final class AccountParser {
    private static final Set<String> BEFORE_A_NAME = Set.of(",", "EXCEPT", "PROFILE", "INHERIT");

    private AccountParser() {}

    /**
     * Reads one account with its grants. Empty if the text defines none of a kind that Steward knows.
     *
     * @param names gives the name for a UUID, by which a server's files refer to other accounts
     */
    public static Optional<Account> parse(
            String text, String id, boolean inConfiguration, UnaryOperator<String> names) {
        List<TokenSequence> statements = statementsIn(withNames(text, names));
        if (statements.isEmpty()) {
            return Optional.empty();
        }
        TokenSequence creation = statements.get(0);
        return nameIn(creation).map(name -> {
            int start = 2 + name.keywords().split(" ", -1).length + (name.kind() == Kind.ROW_POLICY ? 4 : 0);
            Map<Clause, String> clauses = clausesIn(creation, start, Clause.of(name.kind()));
            String login = name.kind() == Kind.USER ? requireNonNull(clauses.remove(Clause.RULE)) : "";
            List<Grant> grants =
                    statements.stream().skip(1).flatMap(AccountParser::grantsIn).toList();
            return new Account(name, id, inConfiguration, login, clauses, grants);
        });
    }

    /** The account that a CREATE or an ATTACH defines. */
    static Optional<AccountName> nameIn(TokenSequence creation) {
        return Stream.of(Kind.values())
                .filter(kind -> creation.spells(1, kind.name().split("_", -1)))
                .findFirst()
                .map(kind -> {
                    int at = 1 + kind.name().split("_", -1).length;
                    String name = creation.get(at).value();
                    if (kind != Kind.ROW_POLICY) {
                        return AccountName.of(kind, name);
                    }
                    Token table = creation.get(at + 4);
                    return new AccountName(
                            kind, name, creation.get(at + 2).value(), table.is("*") ? "" : table.value());
                });
    }

    /** The user or role that a GRANT or a REVOKE is for. */
    static String granteeIn(TokenSequence grant) {
        return grant.get(endOf(grant) - 1).value();
    }

    private static int endOf(TokenSequence grant) {
        int size = grant.size();
        return grant.get(size - 3).is("WITH") && grant.get(size - 1).is("OPTION") ? size - 3 : size;
    }

    private static Stream<Grant> grantsIn(TokenSequence statement) {
        int start = statement.get(0).is("ATTACH") ? 1 : 0;
        int end = endOf(statement);
        String what = statement.text(start + 1, end - 2);
        boolean option = end < statement.size();
        boolean revoke = statement.get(start).is("REVOKE");
        return Tokenizer.significant(what).stream()
                        .anyMatch(token -> token.text().equals("ON"))
                ? Stream.of(new Grant(revoke, false, what, option))
                : NameList.parse(what).names().stream().map(role -> new Grant(revoke, true, role, option));
    }

    /**
     * What stands before the first keyword is given as the rule. A server writes keywords in capitals. A name may be
     * spelled like one, but stands only where a name can.
     */
    private static Map<Clause, String> clausesIn(TokenSequence tokens, int start, List<Clause> possible) {
        var clauses = new EnumMap<Clause, String>(Clause.class);
        Clause current = Clause.RULE;
        int from = start;
        for (int at = start; at < tokens.size(); at = tokens.skip(at)) {
            int place = at;
            Clause next = possible.stream()
                    .filter(clause -> begins(clause, tokens, place))
                    .findFirst()
                    .orElse(null);
            if (next != null) {
                clauses.put(current, tokens.text(from, at));
                current = next;
                from = at + next.keywords().split(" ", -1).length;
                at = from;
            }
            while (BEFORE_A_NAME.contains(tokens.get(at).text())) {
                at++;
            }
        }
        clauses.put(current, tokens.text(from, tokens.size()));
        return clauses;
    }

    private static boolean begins(Clause clause, TokenSequence tokens, int at) {
        String[] words = clause.keywords().split(" ", -1);
        return IntStream.range(0, words.length)
                .allMatch(offset -> tokens.get(at + offset).text().equals(words[offset]));
    }

    private static String withNames(String text, UnaryOperator<String> names) {
        var tokens = new TokenSequence(text);
        return tokens.with(IntStream.range(0, tokens.size())
                .filter(at -> tokens.get(at).text().equals("ID")
                        && tokens.spells(at + 1, "(")
                        && tokens.get(at + 2).isString()
                        && tokens.spells(at + 3, ")"))
                .boxed()
                .collect(toMap(
                        at -> new TokenSequence.Span(at, at + 4),
                        at -> Quote.name(names.apply(tokens.get(at + 2).value())))));
    }

    private static List<TokenSequence> statementsIn(String text) {
        var tokens = new TokenSequence(text);
        var statements = new ArrayList<TokenSequence>();
        int start = 0;
        for (int at = 0; at <= tokens.size(); at++) {
            if (at == tokens.size() || tokens.get(at).is(";")) {
                if (at > start) {
                    statements.add(new TokenSequence(tokens.text(start, at)));
                }
                start = at + 1;
            }
        }
        return statements;
    }
}
