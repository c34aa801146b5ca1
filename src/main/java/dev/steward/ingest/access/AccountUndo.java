package dev.steward.ingest.access;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Effect;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Reversal;
import dev.steward.journal.Step;
import dev.steward.journal.facts.AccountFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/**
 * Undoes the creation of a user and its role. Both are identified by ID, so a later user or role of the same name is
 * kept.
 */
public final class AccountUndo {

    private AccountUndo() {}

    public static Reversal reversal() {
        return new Reversal(AccountFacts.NewAccount.class, AccountUndo::reverse);
    }

    private static Plan reverse(JournalEntry entry, Session session, Job job) {
        var digests = new HashMap<Grantee, String>();
        entry.factsOf(AccountFacts.NewAccount.class)
                .filter(facts -> !facts.digest().isEmpty())
                .forEach(facts -> digests.put(Grantee.in(facts), facts.digest()));
        var steps = new ArrayList<Step>();
        var notes = new ArrayList<Note>();
        for (AccountFacts.Create created :
                entry.attempted(AccountFacts.Create.class).toList()) {
            Grantee grantee = Grantee.in(created);
            if (!grantee.hasId(created.id(), session)) {
                String why = "it no longer exists, or Steward cannot confirm that this journal entry created it.";
                notes.add(Note.info("The " + grantee + " is left alone: " + why));
                continue;
            }
            steps.add(0, new Drop(grantee, created.id()));
            if (!grantee.digest(session).equals(digests.get(grantee))) {
                notes.add(Note.risk("The " + grantee + " was changed after Steward created it."));
            }
            if (grantee.kind() == Grantee.Kind.USER) {
                notes.add(Note.warning("Every tool that logs in as " + grantee.name()
                        + " will stop working. The password cannot be recovered."));
            } else {
                holdersOf(grantee, session).stream()
                        .filter(holder -> !digests.containsKey(Grantee.user(holder)))
                        .forEach(holder -> notes.add(
                                Note.risk(holder + " was granted the " + grantee + " later, and will lose it.")));
            }
        }
        return new Plan(entry.title(), session.serverId(), steps, notes);
    }

    private static List<String> holdersOf(Grantee role, Session session) {
        return session.strings(Sql.of(
                "SELECT coalesce(user_name, role_name, '') AS holder FROM system.role_grants WHERE granted_role_name = ?",
                role.name()));
    }

    private record Drop(Grantee grantee, String id) implements Step {

        @Override
        public String description() {
            return "Drop " + grantee;
        }

        @Override
        public Sql sql() {
            return Sql.of("DROP ?", grantee.withKeyword());
        }

        @Override
        public StepFacts facts() {
            return new AccountFacts.Drop(grantee.nameAs(Grantee.Kind.USER), grantee.nameAs(Grantee.Kind.ROLE), id);
        }

        @Override
        public Optional<String> displaces() {
            return Optional.of(grantee.name());
        }

        @Override
        public boolean canBeUndone() {
            return false;
        }

        @Override
        public void check(Session session) {
            session.requireGrant(Sql.of("DROP " + grantee.kind() + " ON *.*"));
            if (!grantee.hasId(id, session)) {
                throw new Refusal("The " + grantee + " has changed since the plan was made.", "Make the plan again.");
            }
        }

        @Override
        public Optional<Effect> readBack(Session session) {
            return Effect.asPlannedIf(!grantee.hasId(id, session));
        }
    }
}
