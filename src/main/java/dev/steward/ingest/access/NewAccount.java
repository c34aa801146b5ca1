package dev.steward.ingest.access;

import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.profile.Secret;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.text.Amounts;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A new role with the grants for one purpose, and a new user who has that role.
 *
 * @param hosts the hosts from which the user may log in; empty to allow every host
 */
public record NewAccount(
        AccountPurpose accountPurpose, Grantee role, Grantee user, Secret password, List<String> hosts) {

    /** Leaves out characters that need escaping in a URI or a shell, or that are easy to misread. */
    private static final List<String> ALPHABETS =
            List.of("abcdefghijkmnopqrstuvwxyz", "ABCDEFGHJKLMNPQRSTUVWXYZ", "23456789", "-_.");

    private static final int PASSWORD_LENGTH = 28;

    public NewAccount {
        hosts = List.copyOf(hosts);
        Hosts.clause(hosts);
        if (role.name().equals(user.name())) {
            throw new BadInput(
                    "The user and the role have the same name, so a grant could mean either.", "Rename one of them.");
        }
        if (password.isEmpty()) {
            throw new BadInput("The password is empty.", "Give a password, or let Steward generate one.");
        }
    }

    /** The password has every class of character, as ClickHouse Cloud requires. */
    public static Secret generatePassword() {
        var random = new SecureRandom();
        String all = String.join("", ALPHABETS);
        return Stream.generate(() -> random.ints(PASSWORD_LENGTH, 0, all.length())
                        .mapToObj(at -> all.substring(at, at + 1))
                        .collect(joining()))
                .filter(text -> Character.isLetter(text.charAt(0))
                        && ALPHABETS.stream()
                                .allMatch(alphabet -> text.chars().anyMatch(letter -> alphabet.indexOf(letter) >= 0)))
                .map(Secret::new)
                .findFirst()
                .orElseThrow();
    }

    /** Returns the statements without contacting a server. They contain the password. */
    public String script() {
        return steps().stream().map(step -> step.sql().text() + ";").collect(joining("\n"));
    }

    public Plan plan(Server server, Job job) {
        Session session = server.pinnedSession(job);
        var notes = new ArrayList<>(
                List.of(Note.info("Steward keeps no copy of the password, and the server keeps only its hash.")));
        if (!server.settings().secure()) {
            notes.add(Note.warning("This connection has no TLS, so the password is sent to the server unencrypted."));
        }
        List<String> known = new LiveSchema(session)
                .databases().stream().map(LiveDatabase::name).toList();
        List<String> absent = accountPurpose.databases().stream()
                .filter(database -> !known.contains(database))
                .toList();
        if (!absent.isEmpty()) {
            notes.add(Note.warning(
                    "The server has no database " + Amounts.some(absent) + " yet. Names are case-sensitive."));
        }
        return new Plan("Create " + user + " and " + role, session.serverId(), steps(), notes);
    }

    private List<Step> steps() {
        var steps = new ArrayList<Step>();
        List<Sql> settings = accountPurpose.settings().entrySet().stream()
                .map(setting -> Sql.of(setting.getKey() + " = " + setting.getValue()))
                .toList();
        Sql clause = settings.isEmpty() ? Sql.of("") : Sql.of(" SETTINGS ?", Sql.join(", ", settings));
        steps.add(new CreateGrantee(role, Sql.of("CREATE ??", role.withKeyword(), clause)));
        accountPurpose.requiredGrants().forEach(required -> steps.add(new GrantPrivileges(required, role)));

        Sql login = Sql.of("IDENTIFIED WITH sha256_password BY ?", Sql.foreign(Quote.string(password.reveal())));
        steps.add(new CreateGrantee(user, Sql.of("CREATE ?\n  ??", user.withKeyword(), login, Hosts.clause(hosts))));
        steps.add(new GrantRole(role, user));
        return steps;
    }
}
