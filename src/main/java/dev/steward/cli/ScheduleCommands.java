package dev.steward.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.json.JsonWriter;
import dev.steward.protect.schedule.InstallPlan;
import dev.steward.protect.schedule.Installer;
import dev.steward.protect.schedule.Run;
import dev.steward.protect.schedule.Schedule;
import dev.steward.protect.schedule.ScheduleRunner;
import dev.steward.protect.schedule.ScheduleStatus;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.protect.schedule.Schedules;
import dev.steward.protect.schedule.Timetable;
import dev.steward.protect.schedule.system.SystemScheduler;
import dev.steward.text.Times;
import dev.steward.text.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The group {@code schedule}. {@link CommandTree} adds {@link ScheduleAddCommand} to it. */
@Command(
        name = "schedule",
        addMethodSubcommands = false,
        description = "Back up on a timetable, with the window closed.")
record ScheduleCommands(Invocation invocation, Output output) {
    private static final String NAME_HELP = "The schedule.";

    @Command(name = "list", description = "List the schedules, with their last and next runs.")
    void list() {
        List<ScheduleStatus> all = schedules().statuses();
        var table = new TextTable<>(all, "No schedules.")
                .left("NAME", status -> status.schedule().name())
                .left("STATUS", ScheduleStatus::state)
                .left("WHEN", status -> inWords(status.schedule().timetable()))
                .left("LAST RUN", status -> status.last().map(run -> Times.relative(run.startedAt(), status.now())))
                .left("NEXT RUN", ScheduleStatus::next)
                .left("SERVER", status -> status.schedule().backup().server())
                .left("REPOSITORY", status -> status.schedule().backup().destination())
                .left("KEEPS", status -> status.schedule().options().keeps());
        output.list(table, this::toJson);
        all.stream()
                .filter(ScheduleStatus::needsAttention)
                .forEach(status -> output.warn(status.headline() + " " + status.detail()));
        schedules().damage().map(Failure::getMessage).ifPresent(output::warn);
        if (!all.isEmpty()) {
            output.tell(installer().installation().inWords());
        }
    }

    @Command(name = "history", description = "List the runs of a schedule, newest first.")
    void history(@Parameters(paramLabel = "NAME", description = NAME_HELP) String name) {
        List<Run> runs = schedules().runsOf(schedules().named(name));
        var table = new TextTable<>(runs, "Schedule " + name + " has not run yet.")
                .left("STARTED", Run::startedAt)
                .left("RESULT", Run::outcome)
                .right("TOOK", run -> run.took().map(Times::span))
                .left("BACKUP", Run::backup)
                .left("MESSAGE", run -> run.message().replace('\n', ' '));
        output.list(table, Run::summary);
    }

    @Command(name = "run", description = "Run one schedule now, or all that are due. It asks nothing.")
    void run(
            @Parameters(paramLabel = "NAME", arity = "0..1", description = NAME_HELP) @Nullable String name,
            @Option(
                            names = "--due",
                            description = "Run each schedule whose time has come. The system's scheduler calls this.")
                    boolean due) {
        if (due == (name != null)) {
            throw new BadInput(
                    "Give either the name of a schedule or --due.", "See steward schedule list for the names.");
        }
        ScheduleRunner runner = invocation.workbench().scheduleRunner();
        if (invocation.isDryRun()) {
            printPlan(name == null ? runner.due() : List.of(schedules().named(name)));
            return;
        }
        invocation.refuseIfReadOnly("run a schedule, which may delete backups");
        List<ScheduleRunner.Ended> ended =
                name == null ? runner.runDue(invocation.job()) : List.of(runner.run(name, invocation.job()));
        ended.forEach(one -> one.run().warnings().forEach(output::warn));
        output.result(
                () -> name == null ? JsonWriter.array(ended, ScheduleCommands::toJson) : toJson(ended.get(0)),
                () -> ended.stream()
                        .filter(one -> one.run().isOk())
                        .map(one -> "Schedule " + one.schedule().name() + " made backup "
                                + one.run().backup() + ". " + one.run().message())
                        .collect(joining("\n")));
        Failure.together(Stream.concat(
                                ended.stream().flatMap(one -> one.failure().stream()),
                                schedules().damage().filter(any -> due).stream())
                        .toList())
                .ifPresent(Failure::raise);
    }

    @Command(name = "pause", description = "Stop running a schedule until it is resumed.")
    void pause(@Parameters(paramLabel = "NAME", description = NAME_HELP) String name) {
        change(name, "Paused", "Would pause", "", () -> schedules().pause(name, true, invocation.job()));
    }

    @Command(name = "resume", description = "Run a paused schedule again, from its next time on.")
    void resume(@Parameters(paramLabel = "NAME", description = NAME_HELP) String name) {
        change(name, "Resumed", "Would resume", "", () -> schedules().pause(name, false, invocation.job()));
    }

    @Command(name = "remove", description = "Remove a schedule and its history. Its backups stay.")
    void remove(@Parameters(paramLabel = "NAME", description = NAME_HELP) String name) {
        Path secrets = schedules().secretsFileOf(schedules().named(name).name());
        change(
                name,
                "Removed",
                "Would remove",
                Files.exists(secrets) ? " Its backups stay, and so does " + secrets + "." : " Its backups stay.",
                () -> schedules().remove(name, invocation.job()));
    }

    @Command(
            name = "install",
            description = "Check the secrets of the schedules, and have the system's scheduler start their runs.")
    void install(
            @Option(
                            names = "--scheduler",
                            paramLabel = "NAME",
                            defaultValue = "",
                            description = "cron, systemd or launchd. Default: the one that fits this system.")
                    String scheduler,
            @Option(names = "--force", description = "Install even though a schedule lacks a secret.") boolean force) {
        boolean real = !invocation.isDryRun();
        invocation.refuseIfReadOnly("install schedules, whose runs may delete backups");
        InstallPlan plan = installer().plan(scheduler, invocation.job());
        plan.checks().stream()
                .filter(check -> force || !real || !check.lacksSecret())
                .map(InstallPlan.Check::note)
                .forEach(output::tell);
        if (real) {
            installer().install(plan, force);
        }
        SystemScheduler chosen = plan.scheduler();
        output.result(
                () -> JsonObject.of("applied", real)
                        .put("scheduler", chosen.name())
                        .put("entry", chosen.entry())
                        .putEach("checks", plan.checks(), ScheduleCommands::toJson),
                () -> (real ? "Installed" : "Would install") + " this entry in " + chosen.name() + ":\n"
                        + chosen.entry().strip() + "\n" + chosen.limit());
    }

    @Command(
            name = "uninstall",
            description = "Take Steward out of the system's scheduler. The schedules stay, but no longer run.")
    void uninstall() {
        boolean real = !invocation.isDryRun();
        invocation.refuseIfReadOnly("uninstall the schedules");
        String holders = real
                ? String.join(" and ", installer().uninstall())
                : installer().installation().scheduler();
        output.result(
                () -> JsonObject.of("applied", real && !holders.isEmpty())
                        .put("scheduler", holders.isEmpty() ? null : holders),
                () -> holders.isEmpty()
                        ? "Steward has no entry in the system's scheduler."
                        : (real ? "Removed" : "Would remove") + " Steward's entry from " + holders + ".");
    }

    private void printPlan(List<Schedule> chosen) {
        String text = chosen.stream().map(ScheduleCommands::planOf).collect(joining("\n"));
        output.result(
                () -> JsonWriter.array(chosen, Schedules::toJson), () -> text.isEmpty() ? "No schedule is due." : text);
    }

    private static String planOf(Schedule schedule) {
        ScheduledBackup backup = schedule.backup();
        String keeps = "keeps: " + schedule.options().keeps();
        return "Would run schedule " + schedule.name() + " on " + backup.server() + ": "
                + Words.listed(backup.objects(), backup.traits(), "into " + backup.destination(), keeps);
    }

    private void change(String name, String done, String wouldDo, String remark, Supplier<Schedule> change) {
        boolean real = !invocation.isDryRun();
        Schedule schedule = real ? change.get() : schedules().named(name);
        output.result(
                () -> Schedules.toJson(schedule).put("applied", real),
                () -> (real ? done : wouldDo) + " schedule " + name + "." + remark);
    }

    private static String inWords(Timetable timetable) {
        return timetable.inWords() + " (" + timetable.zone() + ")";
    }

    private ObjectNode toJson(ScheduleStatus status) {
        Schedule schedule = status.schedule();
        return Schedules.toJson(schedule)
                .put("status", status.state().word())
                .put("next_run", status.next().map(Instant::toString).orElse(null))
                .put("secrets_file", schedules().secretsFileOf(schedule.name()).toString())
                .set("last_run", status.last().map(Run::summary).orElse(null));
    }

    private static JsonObject toJson(InstallPlan.Check check) {
        return JsonObject.of("schedule", check.schedule())
                .put("ok", check.failure() == null)
                .put("message", check.note().text());
    }

    private static ObjectNode toJson(ScheduleRunner.Ended ended) {
        return ended.run().summary().put("schedule", ended.schedule().name());
    }

    private Schedules schedules() {
        return invocation.workbench().schedules();
    }

    private Installer installer() {
        return invocation.workbench().installer();
    }
}
