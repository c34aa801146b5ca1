package dev.steward.workbench;

import dev.steward.backup.BackupMaker;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.diagnostics.Log;
import dev.steward.extract.ScratchSpace;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.Plan;
import dev.steward.journal.PlanRunner;
import dev.steward.journal.Undo;
import dev.steward.meltano.history.StateHistory;
import dev.steward.profile.Folders;
import dev.steward.protect.coverage.CheckLog;
import dev.steward.protect.coverage.CoverageCheck;
import dev.steward.protect.coverage.Exemptions;
import dev.steward.protect.schedule.Installer;
import dev.steward.protect.schedule.RunAccess;
import dev.steward.protect.schedule.RunSteps;
import dev.steward.protect.schedule.ScheduleRunner;
import dev.steward.protect.schedule.Schedules;
import dev.steward.protect.schedule.system.StartScript;
import dev.steward.repair.Repairs;
import dev.steward.restore.Restorer;
import dev.steward.restore.cluster.ClusterRestorer;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.sandbox.Sandbox;
import dev.steward.serverside.ServerRestorer;
import java.time.Clock;
import java.util.Map;

/** The features that outlive any one connection.
 *
 * @param mainClass what the system's scheduler must start */
public record Workbench(
        Sandbox sandbox,
        Journal journal,
        PlanRunner plans,
        Undo undo,
        StateHistory history,
        BackupMaker backups,
        ScratchSpace scratch,
        SavedRepositories places,
        Profiles profiles,
        Schedules schedules,
        Log log,
        SavedLayout layout,
        String mainClass,
        Map<String, String> environment,
        Clock clock) {
    public Connections connections() {
        return new Connections(sandbox, profiles, environment);
    }

    public ScheduleRunner scheduleRunner() {
        return new ScheduleRunner(
                schedules,
                new RunSteps(runAccess(), backups, checks()::verify, scratch, checks()::record, journal),
                environment,
                log,
                clock);
    }

    public Installer installer() {
        return new Installer(
                schedules,
                runAccess(),
                StartScript.ofThisProcess(mainClass, Folders.of(environment), environment),
                environment,
                clock);
    }

    public CheckLog checks() {
        return new CheckLog(Folders.of(environment).checks(), clock);
    }

    public CoverageCheck coverage() {
        return new CoverageCheck(
                checks(), new Exemptions(Folders.of(environment).exemptions()), journal, clock);
    }

    public Repairs repairs() {
        return new Repairs(journal, scratch);
    }

    public ServerRestorer serverRestorer() {
        return new ServerRestorer(journal, scratch, places, environment);
    }

    public Plan planRestore(RestoreRequest request, Connection connection, Job job) {
        return request.wholeCluster() == null
                ? Restorer.plan(request, journal, scratch, connection.server(), job)
                : ClusterRestorer.plan(request, journal, scratch, connection.server(), job);
    }

    private RunAccess runAccess() {
        return new RunAccess(new UnattendedConnections(profiles, sandbox), places);
    }
}
