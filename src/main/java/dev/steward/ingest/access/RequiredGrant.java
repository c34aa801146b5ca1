package dev.steward.ingest.access;

import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Privileges on one database or table.
 *
 * @param database a database, or the name of a table engine
 * @param table empty for the whole database
 */
public record RequiredGrant(List<String> privileges, String database, String table) {

    private static final List<String> ENGINE = List.of("TABLE ENGINE");

    public RequiredGrant {
        privileges = List.copyOf(privileges);
    }

    static RequiredGrant onDatabase(String database, String... privileges) {
        return new RequiredGrant(List.of(privileges), database, "");
    }

    static RequiredGrant onTable(TableName table, String... privileges) {
        return new RequiredGrant(List.of(privileges), table.database(), table.table());
    }

    static RequiredGrant onEngine(String engine) {
        return new RequiredGrant(ENGINE, engine, "");
    }

    /** For example "shop.*". */
    public String place() {
        return placeWith(TableName::readable);
    }

    Sql grantTo(Grantee grantee) {
        return Sql.of(
                "GRANT " + String.join(", ", privileges) + " ON ? TO ?",
                Sql.foreign(placeWith(Quote::name)),
                grantee.sql());
    }

    private String placeWith(UnaryOperator<String> quoting) {
        return privileges.equals(ENGINE)
                ? database
                : quoting.apply(database) + "." + (table.isEmpty() ? "*" : quoting.apply(table));
    }

    /** For example "INSERT, ALTER on shop.*". */
    @Override
    public String toString() {
        return String.join(", ", privileges) + " on " + place();
    }
}
