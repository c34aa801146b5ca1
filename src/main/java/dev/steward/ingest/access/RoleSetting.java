package dev.steward.ingest.access;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.ingest.table.CdcErrors;
import dev.steward.job.Job;
import dev.steward.journal.Effect;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Reversal;
import dev.steward.journal.Step;
import dev.steward.journal.facts.AccountFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Secrets;
import dev.steward.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Changes one setting of a role, and keeps its other settings.
 *
 * @param entry the new setting with its value; empty to remove the setting
 */
public record RoleSetting(Grantee role, String setting, String entry, String roleId, List<String> before, Sql sql)
        implements Step {

    /** Plans to make every query of the role's users read with FINAL. */
    public static Plan readFinal(String roleName, Server server, Job job) {
        Session session = server.pinnedSession(job);
        Grantee role = Grantee.role(roleName);
        role.require(session);
        String entry = SettingList.in(role.definition(session)).entryWith("final", "1");
        Note effect = Note.info(
                "From their next login, the role's users read with FINAL from every table that supports it. Such queries take more time and memory. Tombstones still show in tables whose engine has no delete argument.");
        String repeated = server.info().isAtLeast(24, 12)
                ? ""
                : " The statement repeats them, because ClickHouse before 24.12 cannot change a single setting.";
        Note others = Note.info("The role's other settings stay as they are." + repeated);
        return plan("Set final = 1 for " + role, role, "final", entry, session, List.of(effect, others));
    }

    public static Reversal reversal() {
        return new Reversal(AccountFacts.RoleSetting.class, (done, session, job) -> reverse(done, session));
    }

    private static Plan reverse(JournalEntry done, Session session) {
        AccountFacts.RoleSetting facts =
                done.factsOf(AccountFacts.RoleSetting.class).findFirst().orElseThrow();
        Grantee role = Grantee.role(facts.role());
        String setting = facts.setting();
        if (!role.hasId(facts.id(), session)) {
            Note gone = Note.info("The " + role + " is left alone, because it was dropped or replaced.");
            return new Plan(done.title(), session.serverId(), List.of(), List.of(gone));
        }
        SettingList now = SettingList.in(role.definition(session));
        boolean asLeft = now.has(setting, facts.before()) || now.has(setting, facts.after());
        Note risk = Note.risk("The role's setting " + setting
                + " was changed again after this journal entry. Undo overwrites the newer value.");
        return plan(done.title(), role, setting, facts.before(), session, asLeft ? List.of() : List.of(risk));
    }

    private static Plan plan(
            String title, Grantee role, String setting, String entry, Session session, List<Note> remarks) {
        Grantee.Stored stored = role.require(session);
        SettingList settings = SettingList.in(role.definition(session));
        if (settings.has(setting, entry)) {
            Note same =
                    Note.info("The " + role + " already has this setting as planned, so there is nothing to change.");
            return new Plan(title, session.serverId(), List.of(), List.of(same));
        }
        var notes = new ArrayList<>(remarks);
        if (stored.inConfiguration()) {
            notes.add(Note.warning(
                    "The " + role + " is declared in the server's configuration, which SQL cannot change."));
        }
        Sql sql =
                settings.changing(role, Map.of(setting, entry), session.server().info());
        var step = new RoleSetting(role, setting, entry, stored.id(), settings.entries(), sql);
        return new Plan(title, session.serverId(), List.of(step), notes);
    }

    @Override
    public String description() {
        return entry.isEmpty() ? "Remove " + setting + " from " + role : "Set " + entry + " for " + role;
    }

    @Override
    public StepFacts facts() {
        return new AccountFacts.RoleSetting(
                role.name(), roleId, setting, new SettingList(before).entryOf(setting), entry);
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("ALTER ROLE ON *.*"));
        Grantee.Stored stored = role.require(session);
        if (stored.inConfiguration()) {
            throw new Refusal(
                    "The " + role + " is declared in the server's configuration, which SQL cannot change.",
                    "In the server's configuration, add the setting to the profile of the role's users.");
        }
        if (!stored.id().equals(roleId)
                || !SettingList.in(role.definition(session)).entries().equals(before)) {
            throw new Refusal("The " + role + " has changed since the plan was made.", "Make the plan again.");
        }
    }

    @Override
    public void apply(Session session) {
        CdcErrors.explaining(() -> session.execute(sql));
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        SettingList now = SettingList.in(role.definition(session));
        if (!now.has(setting, entry)) {
            return Optional.empty();
        }
        boolean kept = now.entries().containsAll(new SettingList(before).without(Set.of(setting)));
        String former = "They were: " + Secrets.masked(String.join(", ", before));
        return Optional.of(Effect.lacking(
                kept ? null : new Failure("Other settings of the " + role + " have changed too.", former)));
    }
}
