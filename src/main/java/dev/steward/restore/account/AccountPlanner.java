package dev.steward.restore.account;

import dev.steward.access.Account;
import dev.steward.access.AccountName;
import dev.steward.access.Accounts;
import dev.steward.access.LiveAccounts;
import dev.steward.access.Logins;
import dev.steward.archive.AccessEntity.Kind;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Change;
import dev.steward.journal.Note;
import dev.steward.journal.Step;
import dev.steward.restore.request.Losses;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Plans the restore of accounts. It creates those that are missing, and changes others only as far as it was asked to. */
final class AccountPlanner {
    /** What limits an account is in place before the account gets its rights. */
    static final List<Kind> ORDER = List.of(Kind.SETTINGS_PROFILE, Kind.ROW_POLICY, Kind.QUOTA, Kind.ROLE, Kind.USER);

    private static final int MOST_NAMED = 10;

    private final AccountRequest request;
    private final Session session;
    private final Accounts live;
    private final Accounts saved;
    private final OwnAccess own;
    private final SortedSet<AccountName> asked;
    private final AccountChoice choice;
    private final List<Account> wanted;

    AccountPlanner(AccountRequest request, Session session) {
        this.request = request;
        this.session = session;
        live = new LiveAccounts(session).required();
        saved = Accounts.in(request.backup(), live);
        if (saved.all().isEmpty()) {
            throw Accounts.noneIn(request.backup());
        }
        own = new OwnAccess(session.server().info().user(), live);
        asked = new TreeSet<>(
                request.names().isEmpty()
                        ? saved.byName().keySet()
                        : request.names().stream()
                                .flatMap(name -> saved.named(name).stream())
                                .toList());
        choice = new AccountChoice(asked, request.overwrites(), saved, live, own);
        wanted = choice.wanted().stream()
                .sorted(Comparator.comparing((Account account) -> ORDER.indexOf(account.kind()))
                        .thenComparing(Account::name))
                .toList();
    }

    AccountPlan plan() {
        // Accounts refer to each other in circles, so all are first created bare.
        var steps = new ArrayList<Step>();
        var later = new ArrayList<Step>();
        for (Account account : wanted) {
            Account before = live.find(account.name()).orElse(null);
            if (before == null && !AccountStatements.isReplacedWhole(account.name())) {
                before = Logins.lockedWhereUnknown(account).bare();
                steps.add(new ChangeAccount(null, before));
            }
            if (before == null || !before.matches(account)) {
                later.add(new ChangeAccount(before, account));
            }
        }
        steps.addAll(later);
        List<Change> changes = wanted.stream()
                .map(account -> Accounts.change(
                        account.name(), live.find(account.name()).orElse(null), account))
                .toList();
        return new AccountPlan(steps, changes, notes(), leftOver(), Set.copyOf(namesOf(this::isNew)));
    }

    private List<Note> notes() {
        var notes = new ArrayList<Note>();
        wanted.forEach(account -> notes.addAll(Losses.notes(widening(account))));
        var added = namesOf(account -> isNew(account) && !asked.contains(account.name()));
        tell(notes, added, "These are restored too, because the chosen accounts need them or are restricted by them: ");
        var reapplied = namesOf(account -> !choice.restored().contains(account.name()));
        tell(notes, reapplied, "These apply to the restored users and roles again, and otherwise stay as they are: ");
        var changedUsers = namesOf(account -> !isNew(account) && account.kind() == Kind.USER);
        tell(notes, changedUsers, "These keep the passwords that they have now: ");
        var declared = asked.stream()
                .filter(name -> savedOf(name).inConfiguration())
                .filter(name -> live.find(name).filter(savedOf(name)::matches).isEmpty())
                .toList();
        tell(
                notes,
                declared,
                "These were declared in the XML configuration, and are missing or different here. Steward does not restore them: ");
        if (!session.server().settings().secure()
                && wanted.stream()
                        .anyMatch(account -> isNew(account) && account.login().contains(" BY "))) {
            notes.add(
                    Note.warning(
                            "This connection has no TLS, so the passwords or their hashes are sent to the server unencrypted."));
        }
        return notes;
    }

    private List<Failure> leftOver() {
        var left = new ArrayList<Failure>();
        choice.obstacles().entrySet().stream()
                .limit(MOST_NAMED)
                .forEach(obstacle ->
                        left.add(new Failure("The " + obstacle.getKey() + " is left out. " + obstacle.getValue(), "")));
        List<?> others = Stream.concat(
                        choice.obstacles().keySet().stream().skip(MOST_NAMED),
                        saved.unknown().stream().filter(any -> request.names().isEmpty()))
                .toList();
        fail(
                left,
                others,
                "These are left out too, for such reasons or because Steward does not know their kind: ",
                Remedy.NONE);
        fail(
                left,
                asked.stream().filter(this::staysDifferent).toList(),
                "These differ from the backup, and are left as they are: ",
                Remedy.of(
                        "Overwriting gives them the backup's grants and settings. Users keep their passwords.",
                        Action.OVERWRITE_ACCOUNTS));
        fail(
                left,
                namesOf(account -> isNew(account) && Logins.lacksPassword(account)),
                "The backup lacks the passwords of these users, so nobody can log in as them with one yet: ",
                Remedy.of("Set each password with ALTER USER … IDENTIFIED BY."));
        fail(
                left,
                choice.restored().stream()
                        .filter(name -> !own.sparedBy(savedOf(name)).equals(savedOf(name)))
                        .toList(),
                "These do not apply to " + own.user()
                        + ", because they could lock out the user who runs this restore: ",
                Remedy.of(
                        "To change that, restore them again as another user, and overwrite them.",
                        Action.OVERWRITE_ACCOUNTS));
        return left;
    }

    private boolean staysDifferent(AccountName name) {
        Optional<Account> afterwards = wanted.stream()
                .filter(account -> account.name().equals(name))
                .findFirst()
                .or(() -> live.find(name));
        return !request.overwrites()
                && live.has(name)
                && !savedOf(name).inConfiguration()
                && afterwards.filter(savedOf(name)::matches).isEmpty();
    }

    /** How the change of one account would give an existing account more than it was asked to. */
    private Optional<String> widening(Account account) {
        if (!isNew(account)) {
            return live.find(account.name()).flatMap(before -> AccountStatements.wideningBetween(before, account));
        }
        List<AccountName> existing = live.byName().keySet().stream()
                .filter(name -> name.isGrantee() && account.holders().covers(List.of(name.name())))
                .toList();
        if (existing.isEmpty()) {
            return Optional.empty();
        }
        if (account.kind() == Kind.SETTINGS_PROFILE) {
            return Optional.of(
                    "The " + account + " would also change the settings and limits of these existing accounts: "
                            + Amounts.some(existing) + ".");
        }
        boolean filtered = live.all().stream()
                .anyMatch(other -> other.isPermissivePolicy()
                        && other.name().database().equals(account.name().database())
                        && (other.name().table().isEmpty()
                                || account.name().table().isEmpty()
                                || other.name().table().equals(account.name().table())));
        return Optional.of("The " + account
                        + " may show these existing accounts more rows than the server's policies do now: "
                        + Amounts.some(existing) + ".")
                .filter(any -> account.isPermissivePolicy() && filtered);
    }

    private boolean isNew(Account account) {
        return !live.has(account.name());
    }

    private Account savedOf(AccountName name) {
        return saved.find(name).orElseThrow();
    }

    private List<AccountName> namesOf(Predicate<Account> concerned) {
        return wanted.stream().filter(concerned).map(Account::name).toList();
    }

    private static void tell(List<Note> notes, List<AccountName> names, String sentence) {
        if (!names.isEmpty()) {
            notes.add(Note.info(sentence + Amounts.some(names) + "."));
        }
    }

    private static void fail(List<Failure> left, List<?> names, String sentence, Remedy remedy) {
        if (!names.isEmpty()) {
            left.add(new Failure(sentence + Amounts.some(names) + ".", remedy));
        }
    }
}
