package dev.steward.restore.account;

import static java.util.Objects.requireNonNullElse;

import dev.steward.access.Account;
import dev.steward.access.AccountName;
import dev.steward.access.Accounts;
import dev.steward.access.LiveAccounts;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.AccessFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Creates, alters or drops one account.
 *
 * @param before null to create it. Its ID is empty if an earlier step of the plan creates it.
 * @param after null to drop it
 */
record ChangeAccount(@Nullable Account before, @Nullable Account after) implements Step {
    AccountName name() {
        return requireNonNullElse(after, before).name();
    }

    @Override
    public String description() {
        return (before == null ? "Create " : after == null ? "Drop " : isNew() ? "Set up " : "Change ") + name();
    }

    @Override
    public Sql sql() {
        return Sql.join(";\n", AccountStatements.between(before, after));
    }

    @Override
    public StepFacts facts() {
        return factsWith(before == null || AccountStatements.isReplacedWhole(name()) ? "" : before.id());
    }

    /** The journal is saved before each such step, so it has the UUIDs that the earlier steps have got from the server. */
    @Override
    public boolean isPointOfNoReturn() {
        return true;
    }

    @Override
    public Optional<String> displaces() {
        return Optional.of(name().name()).filter(any -> !isNew());
    }

    @Override
    public boolean canBeUndone() {
        return after != null;
    }

    @Override
    public String afterInterruption() {
        return "A new user cannot log in until it is fully set up. Undo this restore, or repeat it and let it overwrite the accounts that differ.";
    }

    @Override
    public void check(Session session) {
        if (before != null && isNew()) {
            return;
        }
        var live = new LiveAccounts(session);
        if (live.writableDirectories().isEmpty()) {
            throw new Refusal(
                    "This server cannot keep accounts that are created with SQL.",
                    "Add a local_directory to the user_directories in its configuration.");
        }
        session.requireGrant(Sql.of(
                (before == null ? "CREATE " : after == null ? "DROP " : "ALTER ") + name().keywords() + " ON *.*"));
        Optional<Account> found = live.find(name());
        if (before == null ? found.isPresent() : found.filter(this::isUnchanged).isEmpty()) {
            throw new Refusal(
                    "The " + name() + " has changed since the plan was made.", "Nothing was changed. Plan again.");
        }
    }

    @Override
    public void apply(Session session) {
        AccountStatements.between(before, after).forEach(session.uncancellable()::execute);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        Optional<Account> found = new LiveAccounts(session).find(name());
        if (after == null) {
            return Effect.asPlannedIf(found.isEmpty());
        }
        return found.filter(live -> live.matches(after) || !isUnchanged(live))
                .map(live -> new Effect(factsWith(live.id()), "", live.matches(after) ? null : differing(after, live)));
    }

    private Failure differing(Account planned, Account live) {
        String diff = Accounts.change(name(), planned, live).diff().get();
        return new Failure(
                "The " + name() + " is not as planned.", "Look at the difference, or undo the restore.", diff);
    }

    private boolean isNew() {
        return before == null || before.id().isEmpty();
    }

    private boolean isUnchanged(Account live) {
        return before != null && live.matches(before) && (isNew() || live.id().equals(before.id()));
    }

    private StepFacts factsWith(String id) {
        AccountName name = name();
        String earlier = before == null ? "" : before.text();
        String digest = after == null ? "" : after.digest();
        return new AccessFacts(name.kind().name(), name.name(), name.database(), name.table(), id, earlier, digest);
    }
}
