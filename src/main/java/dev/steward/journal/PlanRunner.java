package dev.steward.journal;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import java.util.Optional;

/** The only way in which Steward changes a user's server: guard, check, record, apply, read back, release. */
public final class PlanRunner {
    private final Journal journal;

    public PlanRunner(Journal journal) {
        this.journal = journal;
    }

    public Journal journal() {
        return journal;
    }

    /**
     * Returns only if every step has been applied and read back.
     *
     * @throws Refusal if nothing was started
     */
    public JournalEntry apply(Plan plan, Server server, Job job) {
        server.requireWritable();

        Session session = server.pinnedSession(job);
        if (!session.serverId().equals(plan.serverId())) {
            throw new Refusal(
                    "The plan was made for another server than the one that now answers at "
                            + server.settings().address() + ".",
                    "If this is a load balancer, connect to one node directly.");
        }
        Runnable release = plan.guard().acquire(session, job);
        JournalEntry entry;
        try {
            entry = applyGuarded(plan, session, job);
        } catch (RuntimeException | Error thrown) {
            releaseAfter(Failure.from(thrown).problem(), release);
            throw thrown;
        } finally {
            plan.cleanUp().run();
        }
        releaseAfter("The change was made, and recorded as journal entry " + entry.id() + ".", release);
        return entry;
    }

    /** Fails as applying would right now, so that a missing grant is known before the user is asked. */
    public void check(Plan plan, Server server, Job job) {
        job.begin("Checking the plan");
        plan.check(server.pinnedSession(job));
    }

    private static void releaseAfter(String outcome, Runnable release) {
        try {
            release.run();
        } catch (Failure stuck) {
            throw new Failure(outcome + " " + stuck.problem(), stuck.remedy(), stuck.detail());
        }
    }

    private JournalEntry applyGuarded(Plan plan, Session session, Job job) {
        job.begin("Checking that the plan is still current");
        plan.check(session);
        job.throwIfCancelled();
        JournalEntry entry = record(plan, session.server());

        var run = new PlanExecution(
                plan, entry.steps(), steps -> journal.save(entry.ended(steps, entry.status(), "")), session, job);
        Optional<Failure> failure = run.applyAll();
        var success = plan.steps().stream().anyMatch(Step::onlyStarts)
                ? JournalEntry.Status.STARTED
                : JournalEntry.Status.DONE;
        JournalEntry ended = failure.map(why -> entry.failed(run.outcomes(), why))
                .orElseGet(
                        () -> entry.ended(run.outcomes(), success, run.report().remarks()));
        try {
            journal.save(ended);
        } catch (Failure unwritable) {
            throw new Failure(
                    "The journal could not record how this ended. "
                            + run.report().account() + " " + unwritable.problem(),
                    unwritable.remedy());
        }
        if (failure.isPresent()) {
            throw failure.orElseThrow() instanceof Refusal refusal && !ended.mayHaveChanged()
                    ? refusal
                    : withAccount(failure.orElseThrow(), run.report().account());
        }
        return ended;
    }

    private JournalEntry record(Plan plan, Server server) {
        try {
            return journal.begin(plan, server);
        } catch (Failure unwritable) {
            throw new Refusal(
                    "Nothing was changed, because the change could not be recorded first. " + unwritable.problem(),
                    "Make that folder writable, or point STEWARD_HOME at one that is.");
        }
    }

    /** Adds what had been done before the failure. */
    static Failure withAccount(Failure failure, String account) {
        return failure instanceof Cancelled
                ? new Cancelled(Remedy.of(account).and(failure.remedy()))
                : new Failure(failure.problem() + " " + account, failure.remedy(), failure.detail());
    }
}
