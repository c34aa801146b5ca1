package dev.steward.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.steward.sql.Quote;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes the engine behind a proxy show accounts that were created with SQL, which it cannot hold. Nothing here applies a
 * statement: a test says what the server shows before and after.
 */
public final class PosedAccounts {
    private static final Pattern CREATION = Pattern.compile(
            "CREATE (USER|ROLE|SETTINGS PROFILE|QUOTA|ROW POLICY) `?(\\w+)`?(?: ON (\\w+)\\.(\\w+|\\*))?.*");
    private static final Map<String, String> TABLES = Map.of(
            "USER",
            "users",
            "ROLE",
            "roles",
            "SETTINGS PROFILE",
            "settings_profiles",
            "QUOTA",
            "quotas",
            "ROW POLICY",
            "row_policies");

    private PosedAccounts() {}

    /** Takes the lines of SHOW ACCESS. */
    public static void show(FaultyProxy proxy, List<String> lines) {
        proxy.rewrite("SHOW ACCESS", selecting(lines.stream()));
        proxy.rewrite(
                "SHOW CREATE ROW POLICIES",
                selecting(lines.stream().filter(line -> line.startsWith("CREATE ROW POLICY"))));
        proxy.rewrite("FROM system.user_directories", "FROM (SELECT 'local_directory' AS type)");
        List<Matcher> accounts =
                lines.stream().map(CREATION::matcher).filter(Matcher::matches).toList();
        TABLES.forEach((kind, table) -> proxy.rewrite(
                "tbl FROM system." + table,
                "tbl FROM (SELECT toUUID(hex(MD5(line))) AS id, 'local_directory' AS storage, parts.1 AS name, name AS short_name, parts.2 AS database, parts.3 AS table, concat('"
                        + kind + "', name, database) AS line FROM (SELECT arrayJoin(CAST(["
                        + accounts.stream()
                                .filter(account -> account.group(1).equals(kind))
                                .map(account -> "('%s', '%s', '%s')"
                                        .formatted(
                                                account.group(2),
                                                Objects.toString(account.group(3), ""),
                                                Objects.toString(account.group(4), "")
                                                        .replace("*", "")))
                                .collect(joining(", "))
                        + "], 'Array(Tuple(String, String, String))')) AS parts))"));
        for (Matcher account : accounts) {
            String name = Quote.name(account.group(2));
            String on = account.group(3) == null
                    ? ""
                    : " ON " + Quote.name(account.group(3)) + "."
                            + (account.group(4).equals("*") ? "*" : Quote.name(account.group(4)));
            proxy.rewrite("SHOW CREATE " + account.group(1) + " " + name + on, selecting(Stream.of(account.group())));
            proxy.rewrite(
                    "SHOW GRANTS FOR " + name,
                    selecting(lines.stream()
                            .filter(line ->
                                    line.matches("(GRANT|REVOKE) .* (TO|FROM) " + account.group(2) + "( WITH .*)?"))));
        }
    }

    /** The server takes this statement, and shows these lines afterwards. */
    public static void afterwards(FaultyProxy proxy, String statement, List<String> lines) {
        proxy.swallowOnce(statement);
        var done = new AtomicBoolean();
        proxy.after(statement, () -> {
            if (!done.getAndSet(true)) {
                show(proxy, lines);
            }
        });
    }

    private static String selecting(Stream<String> lines) {
        return "SELECT unhex(arrayJoin(CAST(["
                + lines.map(line -> "'" + HexFormat.of().formatHex(line.getBytes(UTF_8)) + "'")
                        .collect(joining(", ")) + "], 'Array(String)')))";
    }
}
