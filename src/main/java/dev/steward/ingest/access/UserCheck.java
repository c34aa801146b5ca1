package dev.steward.ingest.access;

import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Note;
import dev.steward.sql.Sql;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Whether an existing user has the grants and settings for a purpose.
 *
 * @param roles the roles that are active at login
 * @param statements add what is missing. They change only this user, because other users may share its roles.
 */
public record UserCheck(
        String user,
        List<String> roles,
        List<RequiredGrant> missingGrants,
        List<WrongSetting> wrongSettings,
        List<Sql> statements,
        List<Note> notes) {

    /**
     * A setting whose value must change.
     *
     * @param source the user, role or profile that sets the current value
     */
    public record WrongSetting(String name, String wanted, String value, String source) {

        @Override
        public String toString() {
            return name + " is " + value + " (" + source + "), and must be " + wanted;
        }
    }

    private static final Map<String, String> SERVER_DEFAULTS =
            Map.of("readonly", "0", "allow_ddl", "1", "flatten_nested", "1");

    public static UserCheck of(String name, AccountPurpose purpose, Session session) {
        Grantee user = Grantee.user(name);
        Grantee.Stored stored = user.require(session);
        var inheritance = new InheritedAccess(user, session);
        List<Grantee> roles = inheritance.roles(true);
        EffectiveGrants grants = new EffectiveGrants(
                Stream.concat(Stream.of(user), roles.stream()).toList(), session);
        List<RequiredGrant> missing = purpose.requiredGrants().stream()
                .map(grants::lacking)
                .flatMap(Optional::stream)
                .toList();
        List<WrongSetting> wrong = wrongAmong(inheritance.settings(roles), purpose);

        var statements = new ArrayList<>(
                missing.stream().map(required -> required.grantTo(user)).toList());
        if (!wrong.isEmpty()) {
            SettingList own = SettingList.in(user.definition(session));
            var changes = new TreeMap<String, String>();
            wrong.forEach(setting -> changes.put(setting.name(), own.entryWith(setting.name(), setting.wanted())));
            statements.add(own.changing(user, changes, session.server().info()));
        }
        var notes = new ArrayList<Note>();
        List<Grantee> inactive = inheritance.roles(false).stream()
                .filter(role -> !roles.contains(role))
                .toList();
        if (!missing.isEmpty() && !inactive.isEmpty()) {
            notes.add(Note.info(
                    "These roles of the user are not default roles, so they are not active when a tool logs in: "
                            + Amounts.some(inactive.stream().map(Grantee::name).toList()) + "."));
        }
        if (!statements.isEmpty() && stored.inConfiguration()) {
            notes.add(
                    Note.warning(
                            "The " + user
                                    + " is declared in the server's configuration, which SQL cannot change. Make these changes there."));
        }
        return new UserCheck(name, roles.stream().map(Grantee::name).toList(), missing, wrong, statements, notes);
    }

    public boolean isFit() {
        return statements.isEmpty();
    }

    /** A sentence for each thing that is wrong. */
    public List<String> faults() {
        return Stream.concat(
                        missingGrants.stream().map(required -> "It lacks " + required + "."),
                        wrongSettings.stream().map(setting -> "The setting " + setting + "."))
                .toList();
    }

    public String verdict() {
        String held = roles.isEmpty()
                ? ""
                : ", with the " + (roles.size() == 1 ? "role " : "roles ") + Amounts.some(roles) + ",";
        return "User " + user + held + (isFit() ? " has every grant and setting" : " lacks grants or settings")
                + " that it needs.";
    }

    public String script() {
        return statements.stream().map(statement -> statement.text() + ";").collect(joining("\n"));
    }

    private static List<WrongSetting> wrongAmong(Map<String, InheritedAccess.Value> values, AccountPurpose purpose) {
        var wanted = new TreeMap<>(Map.of("readonly", "0", "allow_ddl", "1"));
        wanted.putAll(purpose.settings());
        return wanted.entrySet().stream()
                .map(setting -> {
                    InheritedAccess.Value value = values.getOrDefault(
                            setting.getKey(),
                            new InheritedAccess.Value(
                                    SERVER_DEFAULTS.getOrDefault(setting.getKey(), ""), "the server's default"));
                    return new WrongSetting(setting.getKey(), setting.getValue(), value.text(), value.source());
                })
                .filter(setting -> !setting.value().equals(setting.wanted()))
                .toList();
    }
}
