package dev.steward.access;

import dev.steward.archive.AccessEntity.Kind;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.Comparator;

/**
 * Identifies an account on any server.
 *
 * @param database with the table, what a row policy is on; both are empty for any other kind
 * @param table empty for a row policy on a whole database
 */
public record AccountName(Kind kind, String name, String database, String table) implements Comparable<AccountName> {
    private static final Comparator<AccountName> ORDER =
            Comparator.comparing(AccountName::kind).thenComparing(AccountName::toString);

    public static AccountName of(Kind kind, String name) {
        return new AccountName(kind, name, "", "");
    }

    /** Whether it is a user or a role. Only those have grants, and only those hold the other kinds. */
    public boolean isGrantee() {
        return kind == Kind.USER || kind == Kind.ROLE;
    }

    public boolean isPolicyOn(TableName other) {
        return kind == Kind.ROW_POLICY
                && database.equals(other.database())
                && (table.isEmpty() || table.equals(other.table()));
    }

    /** For example "SETTINGS PROFILE". */
    public String keywords() {
        return kind.name().replace('_', ' ');
    }

    /** The name in a statement, without the keywords. */
    public Sql sql() {
        Sql tables = table.isEmpty() ? Sql.of("*") : Sql.name(table);
        return kind == Kind.ROW_POLICY
                ? Sql.of("? ON ?.?", Sql.name(name), Sql.name(database), tables)
                : Sql.name(name);
    }

    /** As the server's system tables have it: "ann", or "tenant_1 ON shop.orders". */
    public String fullName() {
        return kind != Kind.ROW_POLICY ? name : name + " ON " + database + "." + (table.isEmpty() ? "*" : table);
    }

    @Override
    public int compareTo(AccountName other) {
        return ORDER.compare(this, other);
    }

    /** For example "user ann". */
    @Override
    public String toString() {
        return kind.noun() + " " + fullName();
    }
}
