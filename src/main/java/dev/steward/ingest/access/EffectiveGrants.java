package dev.steward.ingest.access;

import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What some users and roles have been granted, taken together. */
final class EffectiveGrants {

    /** One row of {@code system.grants}. An empty name stands for all; a wildcard makes the last name a prefix. */
    private record Grant(
            String privilege, String database, String table, boolean ofColumn, boolean wildcard, boolean revoke) {

        boolean covers(RequiredGrant required) {
            return !ofColumn
                    && reaches(database, required.database(), wildcard && table.isEmpty())
                    && reaches(table, required.table(), wildcard);
        }

        boolean overlaps(RequiredGrant required) {
            return reaches(database, required.database(), wildcard && table.isEmpty())
                    && (required.table().isEmpty() || reaches(table, required.table(), wildcard));
        }

        int narrowness() {
            return database.length() + table.length() + (wildcard ? 0 : 1) + (ofColumn ? 1 : 0);
        }

        private static boolean reaches(String granted, String wanted, boolean prefix) {
            return granted.isEmpty() || (prefix ? wanted.startsWith(granted) : wanted.equals(granted));
        }
    }

    /** A group of privileges has no level. */
    private record Privilege(String name, String parent, String level) {}

    private static final Set<String> GRANTABLE_LEVELS =
            Set.of("DATABASE", "TABLE", "VIEW", "DICTIONARY", "COLUMN", "TABLE_ENGINE");

    private final Map<String, Privilege> privileges = new LinkedHashMap<>();
    private final List<List<Grant>> byGrantee = new ArrayList<>();

    EffectiveGrants(List<Grantee> grantees, Session session) {
        Sql known = Sql.of(
                "SELECT toString(privilege) AS name, ifNull(toString(parent_group), '') AS parent, ifNull(toString(level), '') AS tier FROM system.privileges");
        session.list(known, row -> new Privilege(row.string("name"), row.string("parent"), row.string("tier")))
                .forEach(privilege -> privileges.put(privilege.name(), privilege));
        List<String> columns = session.strings(
                Sql.of("SELECT name FROM system.columns WHERE database = 'system' AND table = 'grants'"));
        Sql object = Sql.of(columns.contains("access_object") ? "access_object" : "''");
        Sql wildcard = Sql.of(columns.contains("is_wildcard") ? "is_wildcard" : "0");
        for (Grantee grantee : grantees) {
            Sql holder = Sql.of("? = ?", Sql.name(grantee.kind().word() + "_name"), grantee.name());
            // Revoking only the grant option leaves the privilege in place, so such rows are skipped.
            Sql query = Sql.of("""
                    SELECT toString(access_type) AS privilege, ifNull(database, ?) AS db, ifNull(table, '') AS tbl, isNotNull(column) AS narrow, ? AS prefix, is_partial_revoke
                    FROM system.grants WHERE ? AND NOT (is_partial_revoke AND grant_option)""", object, wildcard, holder);
            byGrantee.add(session.list(
                    query,
                    row -> new Grant(
                            row.string("privilege"),
                            row.string("db"),
                            row.string("tbl"),
                            row.number("narrow") != 0,
                            row.number("prefix") != 0,
                            row.number("is_partial_revoke") != 0)));
        }
    }

    /**
     * Returns the privileges that are missing. If a group of privileges is partly granted, its missing members are
     * named.
     */
    Optional<RequiredGrant> lacking(RequiredGrant required) {
        List<String> missing = required.privileges().stream()
                .flatMap(privilege -> lacking(privilege, required).stream())
                .toList();
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of(new RequiredGrant(missing, required.database(), required.table()));
    }

    private List<String> lacking(String privilege, RequiredGrant required) {
        List<String> leaves = leavesOf(privilege);
        List<String> missing = leaves.stream()
                .filter(leaf -> byGrantee.stream().noneMatch(grants -> holds(grants, leaf, required)))
                .toList();
        if (missing.isEmpty() || missing.size() == leaves.size()) {
            return missing.isEmpty() ? List.of() : List.of(privilege);
        }
        return childrenOf(privilege)
                .flatMap(child -> lacking(child, required).stream())
                .toList();
    }

    /** A revoke counts unless a narrower grant has given the privilege back. */
    private boolean holds(List<Grant> grants, String leaf, RequiredGrant required) {
        List<Grant> relevant = grants.stream()
                .filter(grant -> includes(grant.privilege(), leaf))
                .toList();
        return relevant.stream()
                .filter(grant -> !grant.revoke() && grant.covers(required))
                .anyMatch(grant -> relevant.stream()
                        .noneMatch(other -> other.revoke()
                                && other.overlaps(required)
                                && other.narrowness() >= grant.narrowness()));
    }

    /**
     * Expands a group into the privileges that can be granted on a database. For CREATE, this leaves out CREATE
     * FUNCTION.
     */
    private List<String> leavesOf(String privilege) {
        Privilege known = privileges.get(privilege);
        return known != null && GRANTABLE_LEVELS.contains(known.level())
                ? List.of(privilege)
                : childrenOf(privilege)
                        .flatMap(child -> leavesOf(child).stream())
                        .toList();
    }

    private Stream<String> childrenOf(String group) {
        return privileges.values().stream()
                .filter(privilege -> privilege.parent().equals(group))
                .map(Privilege::name);
    }

    private boolean includes(String group, String privilege) {
        Privilege known = privileges.get(privilege);
        return group.equals(privilege) || (known != null && includes(group, known.parent()));
    }
}
