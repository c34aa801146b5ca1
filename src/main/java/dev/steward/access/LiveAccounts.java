package dev.steward.access;

import static java.util.stream.Collectors.groupingBy;

import dev.steward.archive.AccessEntity.Kind;
import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TokenSequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads the accounts of a server. Logins come with their passwords or hashes only if the session shows secrets. */
public record LiveAccounts(Session session) {
    /** What a user needs to read all accounts. */
    public static final String GRANT = "GRANT SHOW ACCESS ON *.*";

    private record Stored(AccountName name, String id, boolean inConfiguration) {}

    /** Empty if this user may not read them. */
    public Optional<Accounts> all() {
        return ServerFailure.unlessDenied(
                () -> read(session.strings(Sql.of("SHOW ACCESS")), List.of(Kind.values()), Sql.of("1")));
    }

    public Accounts required() {
        return all().orElseThrow(() -> new Refusal(
                "User " + session.server().info().user() + " may not read the server's users, roles and grants.",
                "Ask an administrator to run: " + GRANT + " TO "
                        + Quote.name(session.server().info().user())));
    }

    /** Empty if this user may not read them. That takes a smaller grant than for all accounts. */
    public Optional<Accounts> rowPolicies() {
        return ServerFailure.unlessDenied(
                () -> read(session.strings(Sql.of("SHOW CREATE ROW POLICIES")), List.of(Kind.ROW_POLICY), Sql.of("1")));
    }

    public Optional<Account> find(AccountName name) {
        Sql itself = Sql.of("own = ?", name.name());
        if (!stored(List.of(name.kind()), itself).containsKey(name)) {
            return Optional.empty();
        }
        var statements = new ArrayList<>(session.strings(Sql.of("SHOW CREATE " + name.keywords() + " ?", name.sql())));
        if (name.isGrantee()) {
            statements.addAll(session.strings(Sql.of("SHOW GRANTS FOR ?", name.sql())));
        }
        return read(statements, List.of(name.kind()), itself).find(name);
    }

    /** The kinds of place in which the server keeps accounts that SQL creates. It has none unless it is configured to. */
    public List<String> writableDirectories() {
        Sql query = Sql.of(
                "SELECT type FROM system.user_directories WHERE type IN ('local_directory', 'replicated', 'memory')");
        return ServerFailure.unlessDenied(() -> session.strings(query)).orElse(List.of("local_directory"));
    }

    /** Where a user and a role share a name, their grants cannot be told apart. Each is then read without any. */
    private Accounts read(List<String> statements, List<Kind> kinds, Sql condition) {
        Map<AccountName, Stored> stored = stored(kinds, condition);
        Map<String, List<String>> grants = statements.stream()
                .filter(statement -> !statement.startsWith("CREATE"))
                .collect(groupingBy(statement -> AccountParser.granteeIn(new TokenSequence(statement))));
        var all = new ArrayList<Account>();
        for (String statement : statements) {
            AccountName name = statement.startsWith("CREATE")
                    ? AccountParser.nameIn(new TokenSequence(statement)).orElse(null)
                    : null;
            Stored place = stored.get(name);
            if (name != null && place != null) {
                boolean ownsGrants = name.isGrantee()
                        && !stored.containsKey(
                                AccountName.of(name.kind() == Kind.USER ? Kind.ROLE : Kind.USER, name.name()));
                String text = statement + ";"
                        + String.join(";", ownsGrants ? grants.getOrDefault(name.name(), List.of()) : List.of());
                AccountParser.parse(text, place.id, place.inConfiguration, id -> id)
                        .filter(account -> !Accounts.isStewards(account))
                        .ifPresent(all::add);
            }
        }
        return Accounts.of(all);
    }

    private Map<AccountName, Stored> stored(List<Kind> kinds, Sql condition) {
        List<Sql> selects = kinds.stream()
                .filter(kind -> kind != Kind.UNKNOWN)
                .map(kind -> Sql.of(
                        "SELECT ? AS kind, toString(id) AS uuid, storage, ? WHERE ?",
                        kind.name(),
                        namesOf(kind),
                        condition))
                .toList();
        var found = new HashMap<AccountName, Stored>();
        session.list(Sql.join(" UNION ALL ", selects), LiveAccounts::storedIn)
                .forEach(account -> found.put(account.name, account));
        return found;
    }

    private static Sql namesOf(Kind kind) {
        return kind == Kind.ROW_POLICY
                ? Sql.of("short_name AS own, database AS db, table AS tbl FROM system.row_policies")
                : Sql.of("name AS own, '' AS db, '' AS tbl FROM system."
                        + kind.name().toLowerCase(Locale.ROOT) + "s");
    }

    private static Stored storedIn(Row row) {
        Kind kind = Kind.valueOf(row.string("kind"));
        var name = new AccountName(kind, row.string("own"), row.string("db"), row.string("tbl"));
        return new Stored(name, row.string("uuid"), row.string("storage").matches("users[._]xml|ldap.*"));
    }
}
