package dev.steward.restore.account;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.steward.access.Account;
import dev.steward.access.AccountName;
import dev.steward.access.Clause;
import dev.steward.access.Grant;
import dev.steward.archive.AccessEntity.Kind;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The statements that make one account into another. Users, roles and profiles are altered and never replaced, because
 * other accounts refer to them by UUID. No statement but the first CREATE of a user touches a password.
 */
final class AccountStatements {
    private AccountStatements() {}

    /** Only a quota or a row policy may be created with more than {@link Account#bare} has. */
    static List<Sql> between(@Nullable Account before, @Nullable Account after) {
        AccountName name = requireNonNullElse(after, before).name();
        if (after == null) {
            return List.of(Sql.of("DROP " + name.keywords() + " ?", name.sql()));
        }
        if (before == null || isReplacedWhole(name)) {
            var body = new StringBuilder(after.login().isEmpty() ? "" : " " + after.login());
            after.clauses().keySet().forEach(clause -> body.append(' ').append(after.spelled(clause)));
            String verb = "CREATE " + name.keywords() + (before == null ? "" : " OR REPLACE");
            return List.of(Sql.of(verb + " ??", name.sql(), Sql.foreign(body.toString())));
        }
        // A user gets its limits before its rights, and may log in only when it has both.
        return Stream.of(
                        altering(before, after, Clause.SETTINGS, Clause.DEFAULT_DATABASE, Clause.GRANTEES, Clause.TO),
                        granting(before, after, false),
                        granting(before, after, true),
                        altering(before, after, Clause.DEFAULT_ROLE),
                        altering(before, after, Clause.HOST))
                .flatMap(List::stream)
                .toList();
    }

    static boolean isReplacedWhole(AccountName name) {
        return name.kind() == Kind.QUOTA || name.kind() == Kind.ROW_POLICY;
    }

    /** A REVOKE that narrows a GRANT is a statement of its own, so the account has the whole grant until that has run. */
    static Optional<String> wideningBetween(Account before, Account after) {
        boolean widens = !grantsOf(before, false).equals(grantsOf(after, false))
                && after.grants().stream().anyMatch(Grant::revoke);
        return Optional.of(
                        "The " + after
                                + " has a grant that a REVOKE narrows. Between the two statements it would have the whole grant.")
                .filter(any -> widens);
    }

    private static List<Sql> altering(Account before, Account after, Clause... clauses) {
        // The server takes a role out of the default roles when it is revoked, and does not put it back.
        boolean otherRoles = !Set.copyOf(grantsOf(before, true)).equals(Set.copyOf(grantsOf(after, true)));
        String changed = Stream.of(clauses)
                .filter(clause -> !before.clause(clause).equals(after.clause(clause))
                        || (clause == Clause.DEFAULT_ROLE
                                && otherRoles
                                && after.clauses().containsKey(clause)))
                .map(after::spelled)
                .collect(joining(" "));
        AccountName name = after.name();
        Sql statement = Sql.of("ALTER " + name.keywords() + " ? ?", name.sql(), Sql.foreign(changed));
        return changed.isEmpty() ? List.of() : List.of(statement);
    }

    /** One statement puts all wanted grants in the place of the old, so that a writer is never without one that it keeps. */
    private static List<Sql> granting(Account before, Account after, boolean roles) {
        List<Grant> had = grantsOf(before, roles);
        List<Grant> wanted = grantsOf(after, roles);
        if (roles ? Set.copyOf(had).equals(Set.copyOf(wanted)) : had.equals(wanted)) {
            return List.of();
        }
        Stream<Sql> each = wanted.stream()
                .filter(grant ->
                        had.isEmpty() || grant.option() || wanted.stream().anyMatch(Grant::revoke))
                .map(grant -> Sql.foreign(grant.statementFor(after.name().name())));
        if (had.isEmpty()) {
            return each.toList();
        }
        String all = wanted.stream()
                .filter(grant -> !grant.revoke())
                .map(grant -> roles ? Quote.name(grant.what()) : grant.what())
                .collect(joining(", "));
        Sql replacing = Sql.of(
                "GRANT ? TO ? WITH REPLACE OPTION",
                Sql.foreign(!all.isEmpty() ? all : roles ? "NONE" : "USAGE ON *.*"),
                after.name().sql());
        return Stream.concat(Stream.of(replacing), each).toList();
    }

    private static List<Grant> grantsOf(Account account, boolean roles) {
        return account.grants().stream()
                .filter(grant -> grant.ofRole() == roles)
                .toList();
    }
}
