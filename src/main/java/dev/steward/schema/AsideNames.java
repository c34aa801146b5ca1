package dev.steward.schema;

import dev.steward.sql.TableName;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * The names under which Steward builds tables and sets them aside. Such tables are left out of schemas. The names do
 * not contain the original name, so that no pattern of a Merge table matches them.
 */
public final class AsideNames {
    /** Steward's own database. Grants on the user's databases do not apply to it. */
    public static final String DATABASE = "_steward";

    /** The second form is in journals of format 1. */
    private static final Pattern FORM = Pattern.compile("_aside_(\\p{XDigit}{32}|\\w*_\\d{8}T\\d{6}_\\p{XDigit}{4})");

    private AsideNames() {}

    public static TableName in(String database, UUID id) {
        return new TableName(database, "_aside_" + id.toString().replace("-", ""));
    }

    /**
     * Uses Steward's database if the object can move there: any object of an Atomic database, or a table of an Ordinary
     * one. Other objects stay in their own database.
     */
    public static TableName forObjectIn(String database, String databaseEngine, ObjectKind kind, UUID id) {
        return in(
                databaseEngine.equals("Atomic") || (databaseEngine.equals("Ordinary") && kind == ObjectKind.TABLE)
                        ? DATABASE
                        : database,
                id);
    }

    public static boolean matches(String table) {
        return table.startsWith("_") && FORM.matcher(table).matches();
    }

    /** Whether the name alone identifies the table. The names that Steward 0.1.0 gave do not. */
    public static boolean isMadeOfId(String table) {
        return table.matches("_[a-z]+_\\p{XDigit}{32}");
    }
}
