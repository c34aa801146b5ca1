package dev.steward.cli;

import static java.util.stream.Collectors.toMap;

import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Plan;
import dev.steward.meltano.lock.Lock;
import dev.steward.meltano.lock.LockClearing;
import dev.steward.meltano.lock.LockClients;
import dev.steward.meltano.lock.LockStatus;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "locks", addMethodSubcommands = false, description = "Inspect and clear Meltano's state locks.")
record LockCommands(Invocation invocation, Output output) {

    @Command(name = "list", description = "List locks with their age and status.")
    void list(
            @Option(names = "--clients", description = "Look up in the query log which client took each lock.")
                    boolean withClients) {
        List<Lock> locks = invocation.connection().locks(invocation.job()).list();
        var table = new TextTable<>(locks, "No locks. That does not mean that no pipeline is running.")
                .left("STATE ID", Lock::stateId)
                .left("STATUS", Lock::status)
                .right("AGE", Lock::ageInWords)
                .right("EXPIRES IN", Lock::expiryInWords)
                .left("LOCK ID", Lock::lockId);
        if (withClients) {
            var log = new LockClients(invocation.session(), invocation.tables());
            Map<Lock, String> clients = locks.stream().collect(toMap(lock -> lock, log::of));
            table.left("CLIENT", lock -> clients.getOrDefault(lock, "").replace('\n', ' '));
            output.list(table, lock -> json(lock).put("client", clients.get(lock)));
        } else {
            output.list(table, LockCommands::json);
        }
    }

    @Command(name = "clear", description = "Clear the locks on one state ID, or all stale locks.")
    void clear(
            @Parameters(paramLabel = "ID", arity = "0..1", description = "The state ID.") @Nullable String stateId,
            @Option(names = "--stale", description = "Clear every lock that is more than 300 seconds old.")
                    boolean stale,
            @Option(names = "--force", description = "Clear the lock even if it is active.") boolean force) {
        if (stale == (stateId != null)) {
            throw new BadInput("Give either a state ID or --stale.", "See steward locks clear --help.");
        }

        Predicate<Lock> chosen = lock ->
                stale ? lock.status() == LockStatus.STALE : lock.stateId().equals(stateId);
        Plan plan = LockClearing.plan(invocation.server(), invocation.tables(), chosen, force, invocation.job());
        if (!stale && plan.steps().isEmpty()) {
            throw new Failure(
                    "There is no lock on " + stateId + ".", Remedy.of("It may have been released.", Action.SHOW_LOCKS));
        }
        invocation.carryOut(plan);
    }

    private static JsonObject json(Lock lock) {
        return JsonObject.of("state_id", lock.stateId())
                .put("lock_id", lock.lockId())
                .put("locked_at", lock.lockedAt())
                .put("age_seconds", lock.age().toSeconds())
                .put("expires_in_seconds", lock.timeToExpiry().toSeconds())
                .put("status", lock.status());
    }
}
