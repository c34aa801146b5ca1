package dev.steward.access;

import static java.util.stream.Collectors.toMap;

import dev.steward.archive.AccessEntity;
import dev.steward.archive.AccessEntity.Kind;
import dev.steward.archive.Backup;
import dev.steward.failure.Failure;
import dev.steward.journal.Change;
import dev.steward.schema.AsideNames;
import dev.steward.sql.Secrets;
import dev.steward.text.LineDiff;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The accounts of a server or of a backup.
 *
 * @param unknown the names of those in a backup that are of a kind which Steward does not know
 */
public record Accounts(SortedMap<AccountName, Account> byName, List<String> unknown) {
    public static final Accounts NONE = of(List.of());

    static Accounts of(List<Account> all) {
        return new Accounts(
                all.stream().collect(toMap(Account::name, account -> account, (first, second) -> first, TreeMap::new)),
                List.of());
    }

    /**
     * A server's files refer to accounts by UUID, also to those of its XML configuration, which they do not hold. Such
     * a UUID is made of the name, so the accounts of another server can tell it.
     */
    public static Accounts in(Backup backup, Accounts live) {
        var names = new HashMap<String, String>();
        live.all().stream()
                .filter(Account::inConfiguration)
                .forEach(account -> names.put(account.id(), account.name().name()));
        backup.access().forEach(entity -> names.put(entity.uuid(), entity.name()));
        var all = new ArrayList<Account>();
        var unknown = new ArrayList<String>();
        for (AccessEntity entity : backup.access()) {
            String text = backup.statementOf(entity);
            AccountParser.parse(text, entity.uuid(), entity.inConfiguration(), id -> names.getOrDefault(id, id))
                    .ifPresentOrElse(all::add, () -> unknown.add(entity.name()));
        }
        all.removeIf(Accounts::isStewards);
        return new Accounts(of(all).byName, unknown);
    }

    public static Failure noneIn(Backup backup) {
        return new Failure(
                "Backup " + backup.name() + " holds no users, roles or grants.",
                "Steward saves them if its user may read them. Other tools save them when they are asked to.");
    }

    /** The policies that guard Steward's own database belong to one server. */
    static boolean isStewards(Account account) {
        return account.name().database().equals(AsideNames.DATABASE);
    }

    public Collection<Account> all() {
        return byName.values();
    }

    public Optional<Account> find(AccountName name) {
        return Optional.ofNullable(byName.get(name));
    }

    public boolean has(AccountName name) {
        return byName.containsKey(name);
    }

    public boolean hasGrantee(String name) {
        return has(AccountName.of(Kind.USER, name)) || has(AccountName.of(Kind.ROLE, name));
    }

    /** All that go by this name, whatever their kind. "user ann" chooses only one. A name that none has is an error. */
    public List<AccountName> named(String text) {
        List<AccountName> found = byName.keySet().stream()
                .filter(name ->
                        Stream.of(name.name(), name.fullName(), name.toString()).anyMatch(text::equals))
                .toList();
        if (found.isEmpty()) {
            throw new Failure(
                    "The backup has no user, role, settings profile, quota or row policy named " + text + ".",
                    "Check the name, which is case-sensitive.");
        }
        return found;
    }

    /** What differs between these accounts and those of a backup, as a restore of all would change it. */
    public List<Change> changesTo(Accounts saved) {
        return Stream.concat(byName.keySet().stream(), saved.byName.keySet().stream())
                .distinct()
                .sorted()
                .map(name -> change(name, byName.get(name), saved.byName.get(name)))
                .sorted(Comparator.comparing(Change::kind))
                .toList();
    }

    public static Change change(AccountName name, @Nullable Account before, @Nullable Account after) {
        Change.Kind kind = before == null
                ? Change.Kind.NEW
                : after == null
                        ? Change.Kind.REMOVED
                        : before.matches(after) ? Change.Kind.UNCHANGED : Change.Kind.CHANGED;
        String was = before == null ? "" : Secrets.masked(before.text());
        String wanted = after == null ? "" : Secrets.masked(after.text());
        return new Change(
                name.toString(), kind, () -> LineDiff.between(was, kind == Change.Kind.UNCHANGED ? was : wanted));
    }
}
