package dev.steward.restore.account;

import static java.util.Objects.requireNonNull;

import dev.steward.access.Account;
import dev.steward.access.AccountName;
import dev.steward.access.AccountParser;
import dev.steward.access.Accounts;
import dev.steward.access.Clause;
import dev.steward.access.LiveAccounts;
import dev.steward.archive.AccessEntity.Kind;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.Step;
import dev.steward.journal.StepRecord;
import dev.steward.journal.facts.AccessFacts;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Takes back what a journal entry has done to accounts. Each is found by its UUID, so a later account of the same name stays. */
public final class AccountReversal {
    private final Predicate<TableName> isLeaving;
    private final Session session;
    private final Accounts live;
    private final OwnAccess own;
    private final List<Step> steps = new ArrayList<>();
    private final List<Note> notes = new ArrayList<>();

    private AccountReversal(Predicate<TableName> isLeaving, Session session) {
        this.isLeaving = isLeaving;
        this.session = session;
        live = new LiveAccounts(session).required();
        own = new OwnAccess(session.server().info().user(), live);
    }

    /** The predicate knows the tables that the same undo sets aside first. */
    public static Noted<List<Step>> of(JournalEntry entry, Predicate<TableName> isLeaving, Session session) {
        var byAccount = new LinkedHashMap<AccountName, List<AccessFacts>>();
        for (StepRecord step : entry.steps()) {
            if (step.mayHaveRun() && step.hasBegun() && step.facts() instanceof AccessFacts facts) {
                var name = new AccountName(Kind.valueOf(facts.type()), facts.name(), facts.database(), facts.table());
                byAccount.computeIfAbsent(name, first -> new ArrayList<>()).add(facts);
            }
        }
        var reversal = new AccountReversal(isLeaving, session);
        // Users go first, and what restricts them goes last.
        byAccount.keySet().stream()
                .sorted(Comparator.comparing((AccountName name) -> -AccountPlanner.ORDER.indexOf(name.kind())))
                .forEach(name -> reversal.revert(name, requireNonNull(byAccount.get(name)), byAccount.keySet()));
        return new Noted<>(reversal.steps, reversal.notes);
    }

    private void revert(AccountName name, List<AccessFacts> done, Set<AccountName> all) {
        Account before =
                AccountParser.parse(done.get(0).before(), "", false, id -> id).orElse(null);
        Account now = live.find(name).orElse(null);
        if (now == null ? before == null : before != null && now.matches(before)) {
            return;
        }
        if (now == null
                || done.stream()
                        .noneMatch(facts -> facts.id().isEmpty()
                                ? facts.digest().equals(now.digest())
                                : facts.id().equals(now.id()))) {
            notes.add(Note.info("The " + name + " is left alone, because it has been dropped or created anew since."
                    + (now == null ? " To get it back, restore it from a backup." : "")));
            return;
        }
        if (own.includes(name) && (before == null || name.isGrantee() || !differsOnlyForOthers(now, before))) {
            throw new Refusal(
                    "Undoing the change to the " + name + " could lock out " + own.user() + ", who runs this undo.",
                    "Undo it as another user.");
        }
        if (done.stream().noneMatch(facts -> facts.digest().equals(now.digest()))) {
            notes.add(Note.risk("The " + name
                    + " has been changed since the restore, or was left halfway. Undo would overwrite that."));
        }
        if (before == null) {
            lossByDropping(now, all).map(Note::risk).ifPresent(notes::add);
        } else {
            AccountStatements.wideningBetween(now, before).map(Note::risk).ifPresent(notes::add);
        }
        steps.add(new ChangeAccount(now, before));
    }

    private boolean differsOnlyForOthers(Account now, Account before) {
        return now.with(Clause.TO, before.holders()).matches(before);
    }

    private Optional<String> lossByDropping(Account account, Set<AccountName> undone) {
        AccountName name = account.name();
        if (name.kind() == Kind.ROW_POLICY) {
            List<TableName> tables = new LiveSchema(session)
                    .stamps(name.database()).stream()
                            .map(stamp -> new TableName(name.database(), stamp.table()))
                            .filter(table -> name.isPolicyOn(table) && !isLeaving.test(table))
                            .toList();
            boolean restrictsOthers = account.holders().all()
                    || account.holders().names().stream()
                            .anyMatch(holder -> Stream.of(Kind.USER, Kind.ROLE)
                                    .noneMatch(kind -> isDropped(AccountName.of(kind, holder))));
            return Optional.of(
                            "Without the " + name + ", its users could read more rows of " + Amounts.some(tables) + ".")
                    .filter(any -> restrictsOthers && !tables.isEmpty());
        }
        List<AccountName> users = live.all().stream()
                .filter(other -> other.needs().contains(name))
                .map(Account::name)
                .filter(other -> !undone.contains(other))
                .toList();
        return Optional.of("The " + name + " has been given to " + Amounts.some(users)
                        + " since the restore, who would lose it.")
                .filter(any -> !users.isEmpty());
    }

    private boolean isDropped(AccountName name) {
        return steps.stream()
                .anyMatch(step -> step instanceof ChangeAccount change
                        && change.after() == null
                        && change.name().equals(name));
    }
}
