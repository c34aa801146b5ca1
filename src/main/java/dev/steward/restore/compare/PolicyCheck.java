package dev.steward.restore.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.steward.access.Account;
import dev.steward.access.AccountName;
import dev.steward.access.Accounts;
import dev.steward.access.LiveAccounts;
import dev.steward.archive.AccessEntity;
import dev.steward.archive.Backup;
import dev.steward.archive.DamagedBackup;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.restore.request.Losses;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A table must not be put in place without the row policies that it had when it was saved. The notes must pass {@link
 * Losses#require}.
 *
 * @param created the accounts that the same plan creates first
 */
public record PolicyCheck(Backup backup, Set<AccountName> created, Session session) {
    public List<Note> of(List<RestoreItem> objects) {
        return ofTables(objects.stream()
                .filter(object -> object.target().isTable() && (object.live() == null || object.rows() != null))
                .collect(toMap(object -> object.source().table(), object -> object.table())));
    }

    /** Takes the name that each table gets, by its name in the backup. */
    public List<Note> ofTables(Map<TableName, TableName> targets) {
        Collection<Account> saved;
        try {
            boolean any = !targets.isEmpty()
                    && backup.access().stream().anyMatch(entity -> entity.kind() == AccessEntity.Kind.ROW_POLICY);
            saved = (any ? Accounts.in(backup, Accounts.NONE) : Accounts.NONE).all();
        } catch (DamagedBackup damage) {
            return List.of(Losses.note(
                    "The row policies in the backup cannot be read, so the restored tables may lack theirs. "
                            + damage.problem()));
        }
        var guarded = new TreeMap<TableName, List<Account>>();
        for (TableName table : targets.keySet()) {
            guarded.put(
                    table,
                    saved.stream()
                            .filter(policy -> policy.name().isPolicyOn(table))
                            .toList());
        }
        guarded.values().removeIf(List::isEmpty);
        Optional<Accounts> live = guarded.isEmpty() ? Optional.empty() : new LiveAccounts(session).rowPolicies();
        var notes = new ArrayList<Note>();
        guarded.forEach((table, policies) ->
                on(table, requireNonNull(targets.get(table)), policies, live).ifPresent(notes::add));
        return notes;
    }

    /** A policy that the original of a copy still has is for {@link CopyChecks}. */
    private Optional<Note> on(TableName source, TableName target, List<Account> policies, Optional<Accounts> live) {
        List<Account> present = live.orElse(Accounts.NONE).all().stream()
                .filter(policy ->
                        policy.name().isPolicyOn(target) || policy.name().isPolicyOn(source))
                .toList();
        List<Account> lacking = policies.stream()
                .filter(policy ->
                        !(created.contains(policy.name()) && policy.name().isPolicyOn(target)))
                .filter(policy -> present.stream().noneMatch(other -> standsFor(other, policy)))
                .toList();
        if (lacking.isEmpty()) {
            return Optional.empty();
        }
        String problem = "When the backup was made, " + source + " had these row policies: "
                + Amounts.some(
                        lacking.stream().map(policy -> policy.name().name()).toList()) + ". "
                + (live.isPresent()
                        ? "This server does not have them"
                        : "This user may not read whether the server has them")
                + ", so everyone who may read " + target + " could see all its rows.";
        return Optional.of(
                live.isPresent() && source.equals(target) && lacking.stream().noneMatch(Account::inConfiguration)
                        ? Losses.note(
                                problem,
                                Remedy.of("Restore the accounts too, or create the policies first.", Action.ACCOUNTS))
                        : Losses.note(problem));
    }

    /** A policy of the same name may have been changed on purpose. */
    private static boolean standsFor(Account live, Account saved) {
        return live.name().name().equals(saved.name().name()) || live.clauses().equals(saved.clauses());
    }
}
