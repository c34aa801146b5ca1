package dev.steward.ingest.access;

import static java.util.stream.Collectors.groupingBy;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a user gets through its roles and profiles when it logs in. */
record InheritedAccess(Grantee user, Session session) {

    /** A setting's value, and the user, role or profile that gives it. */
    record Value(String text, String source) {}

    /** An entry of a list of settings: a value, or a profile to inherit. */
    private record Element(
            String owner, String setting, @Nullable String value, String profile) {}

    /**
     * Returns the user's roles, including the roles that they hold.
     *
     * @param inForce true for the roles that are active at login, false for those that need SET ROLE
     */
    List<Grantee> roles(boolean inForce) {
        var found = new LinkedHashSet<>(
                granted(Sql.of("user_name = ? AND granted_role_is_default = ?", user.name(), inForce ? 1 : 0)));
        for (int known = 0; known < found.size(); ) {
            known = found.size();
            found.addAll(granted(
                    Sql.of("role_name IN ?", found.stream().map(Grantee::name).toList())));
        }
        return List.copyOf(found);
    }

    /**
     * Applies settings in the server's order, in which later values win: the default profile, profiles that name the
     * user, the user's roles, and the user.
     */
    Map<String, Value> settings(List<Grantee> roles) {
        Sql elements = Sql.of("""
                SELECT coalesce(concat('profile ', profile_name), concat('role ', role_name), concat('user ', user_name), '') AS owner,
                    ifNull(setting_name, '') AS setting, value, ifNull(inherit_profile, '') AS profile
                FROM system.settings_profile_elements ORDER BY index""");
        Function<Row, Element> element = row -> new Element(
                row.string("owner"), row.string("setting"), row.stringOrNull("value"), row.string("profile"));
        Map<String, List<Element>> byOwner =
                session.list(elements, element).stream().collect(groupingBy(Element::owner));
        List<Grantee> grantees = Stream.concat(roles.stream(), Stream.of(user)).toList();
        Sql names = Sql.of(
                "[?]", Sql.join(", ", grantees.stream().map(Grantee::name).toList()));
        List<String> profiles = session.list(
                Sql.of(
                        "SELECT name FROM system.settings_profiles WHERE name = 'default' OR ((apply_to_all OR hasAny(apply_to_list, ?)) AND NOT hasAny(apply_to_except, ?)) ORDER BY name != 'default', name",
                        names,
                        names),
                row -> "profile " + row.string("name"));
        var values = new HashMap<String, Value>();
        Stream.concat(profiles.stream(), grantees.stream().map(Grantee::toString))
                .forEach(owner -> applySettings(owner, byOwner, new HashSet<>(), values));
        return values;
    }

    private static void applySettings(
            String owner, Map<String, List<Element>> byOwner, Set<String> seen, Map<String, Value> values) {
        for (Element element : seen.add(owner) ? byOwner.getOrDefault(owner, List.of()) : List.<Element>of()) {
            if (!element.profile().isEmpty()) {
                applySettings("profile " + element.profile(), byOwner, seen, values);
            } else if (element.value() != null) {
                values.put(element.setting(), new Value(SettingList.normal(element.value()), owner));
            }
        }
    }

    private List<Grantee> granted(Sql condition) {
        Sql query = Sql.of(
                "SELECT granted_role_name FROM system.role_grants WHERE ? ORDER BY granted_role_name", condition);
        return session.strings(query).stream().map(Grantee::role).toList();
    }
}
