package dev.steward.cli;

import dev.steward.archive.Repository;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Plan;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.edit.StateEdits;
import dev.steward.meltano.project.Setting;
import dev.steward.profile.Secret;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Connections;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Workbench;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the commands of one run share: its job, its connection, and the way that plans are confirmed. */
final class Invocation implements AutoCloseable {

    private final Workbench workbench;
    private final Options options;
    private final Output output;
    private final Job job;
    private @Nullable Connection connection;

    Invocation(Workbench workbench, Options options, Output output) {
        this.workbench = workbench;
        this.options = options;
        this.output = output;
        this.job = new Job(output::show);
    }

    Workbench workbench() {
        return workbench;
    }

    Options options() {
        return options;
    }

    Job job() {
        return job;
    }

    Journal journal() {
        return workbench.journal();
    }

    ScratchSpace scratch() {
        return workbench.scratch();
    }

    Map<String, String> environment() {
        return workbench.environment();
    }

    boolean isDryRun() {
        return options.dryRun;
    }

    /** Guards a change that the server cannot refuse, because it is made elsewhere. A dry run passes. */
    void refuseIfReadOnly(String change) {
        if (options.readOnly && !options.dryRun) {
            throw new Refusal("--read-only refuses every change.", "Leave --read-only out to " + change + ".");
        }
    }

    Optional<Destination> destination() {
        return options.destination(workbench.profiles(), output::warn);
    }

    Destination requiredDestination() {
        String advice = "Add --uri, --profile, --meltano-project or --sandbox, or set " + Setting.URI.variable() + ".";
        return destination().orElseThrow(() -> new BadInput("No server was named.", advice));
    }

    /** Connects on the first call. */
    Connection connection() {
        if (connection == null) {
            Connections all = workbench.connections();
            connection = questions().answering(requiredDestination(), to -> all.connect(to, options.access(), job));
            connection.server().caveats().forEach(output::warn);
        }
        return connection;
    }

    Server server() {
        return connection().server();
    }

    Session session() {
        return server().session(job);
    }

    StateTables tables() {
        return connection().tables();
    }

    Repository repository(String location) {
        return repository(repositoryConfig(location));
    }

    Repository repository(RepositoryConfig config) {
        return repository(config, workbench.environment());
    }

    Repository repository(RepositoryConfig config, Map<String, String> environment) {
        return withArchivePassword(questions().open(config, environment));
    }

    Repository repositoryWithoutAsking(RepositoryConfig config, Map<String, String> environment) {
        return withArchivePassword(config.open(environment, job));
    }

    RepositoryConfig repositoryConfig(String location) {
        RepositoryConfig given = options.repository.at(location);
        if (!location.startsWith(ScheduledBackup.SAVED)) {
            return given;
        }
        String name = location.substring(ScheduledBackup.SAVED.length());
        return given.over(workbench.places().named(name).place());
    }

    LoginQuestions questions() {
        return new LoginQuestions(options, output, job);
    }

    StateEdits edits() {
        return connection().edits(workbench.history(), job);
    }

    /** Shows the plan, and applies it unless this is a dry run or the user declines. */
    Optional<JournalEntry> carryOut(Plan plan) {
        JournalEntry entry = options.dryRun || plan.isEmpty() ? null : confirmAndApply(plan);
        String done = plan.remainder() == null ? "Done and checked." : "Done in part.";
        output.result(
                () -> PlanText.json(plan, entry, output::guarded),
                () -> entry == null
                        ? output.guarded(PlanText.text(plan))
                        : done + " Journal entry " + entry.id() + ".");
        if (!options.dryRun) {
            plan.requireNoRemainder();
        }
        return Optional.ofNullable(entry);
    }

    /** Prints no result, for a command that prints its own. */
    JournalEntry confirmAndApply(Plan plan) {
        Server server = server();
        server.requireWritable();
        if (!options.yes) {
            workbench.plans().check(plan, server, job);
        }
        output.tell(PlanText.abridged(plan, output::guarded) + "\n");
        String word = connection().isProduction() ? plan.confirmation() : "";
        if (word.isEmpty()) {
            output.confirm("Apply this to " + connection().name() + "?", job);
        } else {
            output.confirm(connection().name() + " is production. To go ahead, type " + word + ": ", word::equals, job);
        }
        JournalEntry entry = workbench.plans().apply(plan, server, job);
        if (!entry.message().isEmpty()) {
            output.warn(entry.message());
        }
        return entry;
    }

    @Override
    public void close() {
        if (connection != null) {
            connection.close();
        }
        workbench.sandbox().close(job);
    }

    private Repository withArchivePassword(Repository repository) {
        return repository.withArchivePassword(
                new Secret(environment().getOrDefault(Repository.ARCHIVE_PASSWORD_VARIABLE, "")));
    }
}
