package dev.steward.protect.schedule;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.json.JsonRecords;
import dev.steward.profile.Folders;
import dev.steward.profile.Keychain;
import dev.steward.profile.KeychainSecrets;
import dev.steward.storage.Content;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.NamedList;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The schedules of this user on this machine, with their histories. It reads and writes only small local files. */
public final class Schedules {
    private static final int FORMAT = 1;
    private static final String LAST_LOOK = "last-look";

    private final Folders folders;
    private final Supplier<Keychain> keychain;
    private final Clock clock;
    private final NamedList<Schedule> saved;

    public Schedules(Folders folders, Supplier<Keychain> keychain, Clock clock) {
        this.folders = folders;
        this.keychain = keychain;
        this.clock = clock;
        saved = new NamedList<>(
                folders.schedules(),
                "schedules",
                FORMAT,
                entry -> JsonRecords.read(entry, StoredSchedule.class).toSchedule(keychain));
    }

    /** Sorted by name. */
    public List<Schedule> list() {
        return saved.read().stream()
                .sorted(Comparator.comparing(Schedule::name, String.CASE_INSENSITIVE_ORDER))
                .toList();
    }

    public Optional<Schedule> find(String name) {
        return list().stream().filter(schedule -> schedule.name().equals(name)).findFirst();
    }

    public Schedule named(String name) {
        return find(name)
                .orElseThrow(() -> new BadInput(
                        "There is no schedule named " + name + ".",
                        Remedy.of("Check the name against the saved schedules.", Action.SHOW_SCHEDULES)));
    }

    /** Present while a damaged file of schedules is kept aside. None of the schedules in that file runs. */
    public Optional<Failure> damage() {
        return saved.setAside().stream()
                .findFirst()
                .map(reminder -> new Failure("The schedules in a damaged file do not run.", reminder));
    }

    /** Sorted by name. */
    public List<ScheduleStatus> statuses() {
        Instant now = clock.instant();
        List<ScheduleStatus> alone = list().stream()
                .map(schedule -> new ScheduleStatus(schedule, runsOf(schedule), false, now))
                .toList();
        boolean anyRunning = alone.stream().anyMatch(ScheduleStatus::isRunning);
        return alone.stream()
                .map(status ->
                        new ScheduleStatus(status.schedule(), status.runs(), anyRunning && !status.isRunning(), now))
                .toList();
    }

    /** Newest first. */
    public List<Run> runsOf(Schedule schedule) {
        return historyOf(schedule).read();
    }

    /** Refuses a name that another schedule has. Names that differ only in case would share a secrets file on some systems. */
    public void requireFree(Schedule schedule) {
        if (list().stream()
                .anyMatch(other -> other.name().equalsIgnoreCase(schedule.name())
                        && !other.id().equals(schedule.id()))) {
            throw new BadInput(
                    "There is already a schedule named " + schedule.name() + ".",
                    Remedy.of("Choose another name, or change that schedule.", Action.REPLACE_SCHEDULE));
        }
    }

    /** Saves a new schedule or a changed one. */
    public Schedule save(Schedule schedule, Job job) {
        requireFree(schedule);
        // So that the user finds the folder for a secrets file.
        LocalFiles.createFolders(folders.scheduleFolder());
        saved.put(toJson(schedule), Set.of(), job)
                .forEach(former -> former.options()
                        .kept()
                        .deleteUnlessIn(List.of(schedule.options().kept()), job));
        return schedule;
    }

    /** Puts the webhook's URLs into the keychain. An empty URL leaves the saved one as it is. The caller must still save the result. */
    public RunOptions keepWebhook(String name, RunOptions options, Webhook webhook, Job job) {
        KeychainSecrets kept = options.kept();
        if (!webhook.url().isEmpty()) {
            kept = kept.with(Webhook.URL, "webhook of schedule " + name, webhook.url(), keychain, job);
        }
        if (!webhook.failureUrl().isEmpty()) {
            String label = "webhook for failures of schedule " + name;
            kept = kept.with(Webhook.FAILURE_URL, label, webhook.failureUrl(), keychain, job);
        }
        return options.keeping(kept);
    }

    /** The runs that fall into a pause are not made up. */
    public Schedule pause(String name, boolean paused, Job job) {
        return save(named(name).pausing(paused, clock.instant()), job);
    }

    /** Removes the schedule and its history. Its backups stay, and so does its secrets file, which may hold their key. */
    public Schedule remove(String name, Job job) {
        Schedule schedule = named(name);
        if (new ScheduleStatus(schedule, runsOf(schedule), false, clock.instant()).isRunning()) {
            throw new Refusal(
                    "Schedule " + name + " is running.",
                    "Wait until the run ends. Pause the schedule to keep it from running again.");
        }
        saved.remove(name, job);
        historyOf(schedule).delete();
        schedule.options().kept().deleteUnlessIn(List.of(), job);
        return schedule;
    }

    /** The file in which the user may put the secrets of a schedule. Steward only reads it. */
    public Path secretsFileOf(String name) {
        return secretsFolder().resolve(name + ".secrets");
    }

    /** The variables, with those in the secrets file of a schedule that writes to this repository. Its key may be nowhere else. */
    public Map<String, String> environmentFor(
            RepositoryConfig repository, SavedRepositories known, Map<String, String> inherited) {
        List<Schedule> writing;
        try {
            Set<String> names = known.list().stream()
                    .filter(named -> named.place().equals(repository))
                    .map(SavedRepositories.Named::name)
                    .collect(toSet());
            writing = list().stream()
                    .filter(schedule -> schedule.backup()
                            .savedRepository()
                            .map(names::contains)
                            .orElse(schedule.backup().repository().equals(repository)))
                    .toList();
        } catch (Failure unreadable) {
            // Whoever shows those lists reports that. The repository may need no secret of a schedule.
            return inherited;
        }
        return writing.stream()
                .map(schedule -> secretsFileOf(schedule.name()))
                .filter(Files::exists)
                .findFirst()
                .map(file -> new RunSecrets(file, inherited, true).environment())
                .orElse(inherited);
    }

    public Path secretsFolder() {
        return folders.scheduleFolder();
    }

    public static ObjectNode toJson(Schedule schedule) {
        return JsonRecords.toJson(StoredSchedule.of(schedule));
    }

    RunHistory historyOf(Schedule schedule) {
        return new RunHistory(folders.scheduleFolder().resolve("runs"), schedule);
    }

    /** When Steward last looked for runs that are due. The file is empty, and only its time counts. */
    Optional<Instant> lastLook() {
        return new FolderStorage(folders.scheduleFolder()).modifiedAt(LAST_LOOK);
    }

    void recordLook() {
        LocalFiles.write(folders.scheduleFolder().resolve(LAST_LOOK), Content.of(""));
    }

    void forgetLastLook() {
        LocalFiles.deleteTree(folders.scheduleFolder().resolve(LAST_LOOK));
    }

    /** Held for as long as any schedule runs. Empty if another process or thread has it. */
    Optional<ProcessLock> takeTurn() {
        return ProcessLock.tryTake(folders.scheduleFolder().resolve("turn.lock"));
    }
}
