package dev.steward.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.steward.archive.AccessEntity.Kind;
import dev.steward.sql.Secrets;
import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import dev.steward.sql.Tokenizer;
import dev.steward.storage.Digests;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A user, role, settings profile, quota or row policy.
 *
 * @param id its UUID on the server that it was read from
 * @param inConfiguration whether the server's XML configuration declares it, so that SQL cannot change it
 * @param login the IDENTIFIED and VALID UNTIL of a user. It may hold a password or its hash, and is never compared.
 * @param clauses only those that differ from the default
 */
public record Account(
        AccountName name,
        String id,
        boolean inConfiguration,
        String login,
        Map<Clause, String> clauses,
        List<Grant> grants) {
    public Account {
        var given = new EnumMap<Clause, String>(Clause.class);
        clauses.forEach(
                (clause, text) -> given.put(clause, clause.listsNames() ? clause.spell(NameList.parse(text)) : text));
        given.entrySet()
                .removeIf(clause -> clause.getValue().equals(clause.getKey().byDefault()));
        clauses = Collections.unmodifiableMap(given);
    }

    public Kind kind() {
        return name.kind();
    }

    public String clause(Clause clause) {
        return clauses.getOrDefault(clause, clause.byDefault());
    }

    /** With its keywords, also where it is the default. */
    public String spelled(Clause clause) {
        return (clause.keywords() + " " + clause(clause)).strip();
    }

    public NameList listed(Clause clause) {
        return NameList.parse(clause(clause));
    }

    /** Whom a profile, a quota or a row policy applies to. */
    public NameList holders() {
        return listed(Clause.TO);
    }

    public Account with(Clause clause, NameList list) {
        var changed = new HashMap<>(clauses);
        changed.put(clause, clause.spell(list));
        return new Account(name, id, inConfiguration, login, changed, grants);
    }

    /** A setting may hold a credential, such as one in the address of another service. */
    public Account withoutSecretSettings() {
        var changed = new HashMap<>(clauses);
        changed.computeIfPresent(Clause.SETTINGS, (clause, text) -> Secrets.masked(text));
        return new Account(name, id, inConfiguration, login, changed, grants);
    }

    public Account withLogin(String other) {
        return new Account(name, id, inConfiguration, other, clauses, grants);
    }

    /** The account as it is first created: it has no grants and no settings, and a user cannot log in from anywhere. */
    public Account bare() {
        return new Account(
                name, "", false, login, kind() == Kind.USER ? Map.of(Clause.HOST, "NONE") : Map.of(), List.of());
    }

    /** The roles and profiles that it gets its rights and limits from. */
    public List<AccountName> needs() {
        var settings = new TokenSequence(clause(Clause.SETTINGS));
        var needed = new ArrayList<AccountName>();
        grants.stream().filter(Grant::ofRole).forEach(grant -> needed.add(AccountName.of(Kind.ROLE, grant.what())));
        for (int at = 0; at < settings.size(); at++) {
            if ((at == 0 || settings.get(at - 1).is(","))
                    && settings.get(at).text().matches("PROFILE|INHERIT")) {
                needed.add(AccountName.of(
                        Kind.SETTINGS_PROFILE, settings.get(at + 1).value()));
            }
        }
        return needed;
    }

    /** Whether the rule of a row policy adds to the rows that other policies show. */
    public boolean isPermissivePolicy() {
        return kind() == Kind.ROW_POLICY && !new TokenSequence(clause(Clause.RULE)).spells(0, "AS", "restrictive");
    }

    /** Its statements without the login, one to a line. */
    public String text() {
        return textWith("");
    }

    /** The same with the login, which may be a secret. */
    public String textWithLogin() {
        return textWith(login);
    }

    /** Ignores the ID, the login, quoting and layout. */
    public boolean matches(Account other) {
        return digest().equals(other.digest());
    }

    public String digest() {
        return Digests.sha256Of(Tokenizer.significant(text()).stream()
                .map(Token::value)
                .collect(joining(" "))
                .getBytes(UTF_8));
    }

    /** The login is left out, because it may be a secret. */
    @Override
    public String toString() {
        return name.toString();
    }

    private String textWith(String shownLogin) {
        String creation = Stream.concat(
                        Stream.of("CREATE", name.keywords(), name.sql().text(), shownLogin),
                        clauses.keySet().stream().map(this::spelled))
                .filter(part -> !part.isEmpty())
                .collect(joining(" "));
        // The order of privileges matters where some are revoked. That of roles does not.
        Stream<Grant> ordered = Stream.concat(
                grants.stream().filter(grant -> !grant.ofRole()),
                grants.stream().filter(Grant::ofRole).sorted(Comparator.comparing(Grant::what)));
        return Stream.concat(Stream.of(creation), ordered.map(grant -> grant.statementFor(name.name())))
                .map(statement -> statement + ";\n")
                .collect(joining());
    }
}
