package dev.steward.schema;

import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.Comparator;
import java.util.List;

/**
 * Identifies anything that a backup can hold.
 *
 * @param database empty for an object that belongs to the whole server
 * @param name empty for a database
 */
public record ObjectId(Group group, String database, String name) implements Comparable<ObjectId> {
    private static final Comparator<ObjectId> ORDER = Comparator.comparing(ObjectId::isGlobal)
            .thenComparing(ObjectId::database)
            .thenComparing(ObjectId::group)
            .thenComparing(ObjectId::name);

    /** Objects of one group share a name space. */
    public enum Group {
        DATABASE("database"),
        /** Includes views and dictionaries. */
        TABLE("table"),
        FUNCTION("function"),
        NAMED_COLLECTION("named collection"),
        /** Includes resources. */
        WORKLOAD("workload"),
        /** Users, roles, profiles, quotas and row policies. */
        ACCESS("access entity");

        private final String noun;

        Group(String noun) {
            this.noun = noun;
        }

        public String noun() {
            return noun;
        }
    }

    public static ObjectId of(TableName table) {
        return new ObjectId(Group.TABLE, table.database(), table.table());
    }

    public static ObjectId ofDatabase(String name) {
        return new ObjectId(Group.DATABASE, name, "");
    }

    public static ObjectId global(Group group, String name) {
        return new ObjectId(group, "", name);
    }

    public boolean isTable() {
        return group == Group.TABLE;
    }

    public boolean isGlobal() {
        return group != Group.TABLE && group != Group.DATABASE;
    }

    public TableName table() {
        return new TableName(database, name);
    }

    /** The one or two parts of its name in a statement. */
    public List<String> parts() {
        return isTable() ? List.of(database, name) : List.of(isGlobal() ? name : database);
    }

    public Sql sql() {
        return isTable() ? Sql.of("?", table()) : Sql.name(parts().get(0));
    }

    @Override
    public int compareTo(ObjectId other) {
        return ORDER.compare(this, other);
    }

    /** For example "shop.orders", "database shop" or "function with_vat". */
    @Override
    public String toString() {
        return isTable() ? table().toString() : group == Group.ACCESS ? name : group.noun + " " + parts().get(0);
    }
}
