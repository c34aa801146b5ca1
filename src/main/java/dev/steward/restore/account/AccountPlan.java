package dev.steward.restore.account;

import dev.steward.access.AccountName;
import dev.steward.access.LiveAccounts;
import dev.steward.archive.AccessEntity;
import dev.steward.archive.Backup;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.journal.Change;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.restore.request.Losses;
import dev.steward.sql.OnCluster;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The part of a restore that is about accounts. Its steps have no subject, so the first that fails stops the whole
 * restore, before any table is put in place.
 *
 * @param notes they must pass {@link Losses#require}
 * @param leftOver what was asked for and will not be done
 * @param created the accounts that the server does not have yet
 */
public record AccountPlan(
        List<Step> steps, List<Change> changes, List<Note> notes, List<Failure> leftOver, Set<AccountName> created) {
    public static final AccountPlan NONE = new AccountPlan(List.of(), List.of(), List.of(), List.of(), Set.of());

    /** A plan that restores nothing else. */
    public static Plan alone(AccountRequest request, boolean acceptsLoss, Server server, Job job) {
        job.begin("Comparing the accounts");
        Session session = server.pinnedSession(job);
        AccountPlan accounts = new AccountPlanner(request, session).plan();
        var notes = new ArrayList<>(Losses.require(accounts.notes, acceptsLoss));
        accounts.leftOver.forEach(failure -> notes.add(Note.warning(failure)));
        if (accounts.steps.isEmpty() && accounts.leftOver.isEmpty()) {
            notes.add(Note.info("No account has to be restored."));
        }
        String names = request.names().isEmpty() ? "the accounts" : Amounts.some(request.names());
        String title = "Restore " + names + " from " + request.backup().name();
        Plan plan = new Plan(title, session.serverId(), accounts.steps, notes).changing(accounts.changes);
        return Failure.together(accounts.leftOver).map(plan::leaving).orElse(plan);
    }

    /** For a restore of objects that brings all accounts along. The cluster is empty for this server only. */
    public static AccountPlan withObjects(Backup backup, boolean overwrites, OnCluster cluster, Session session) {
        if (!cluster.isNone()
                && !new LiveAccounts(session).writableDirectories().contains("replicated")) {
            throw new Refusal(
                    "Each server of " + cluster
                            + " keeps its own accounts, and this restore would create them on one server only.",
                    Remedy.of(
                            "Restore the accounts on each server first, and then the tables on the cluster.",
                            Action.ACCOUNTS_ONLY));
        }
        return new AccountPlanner(new AccountRequest(backup, List.of(), overwrites), session).plan();
    }

    public boolean createsUser(String name) {
        return created.contains(AccountName.of(AccessEntity.Kind.USER, name));
    }
}
