package dev.steward.meltano.history;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.States;
import dev.steward.meltano.state.StoredState;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.LockFile;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Copies of all states at one moment. The list covers all servers, so that a rebuilt server can be filled from a
 * snapshot.
 */
public final class Snapshots {
    private final Path folder;
    private final Clock clock;

    /**
     * All snapshots.
     *
     * @param readable newest first
     */
    public record Listing(List<StateFile> readable, List<String> damage) {
        public Optional<Failure> failure() {
            String problem = Amounts.count(damage.size(), "snapshot") + " cannot be read.";
            return Failure.ifAny(damage, problem, "The other snapshots are not affected.");
        }
    }

    Snapshots(Path folder, Clock clock) {
        this.folder = folder;
        this.clock = clock;
    }

    public static String nameOf(StateFile snapshot) {
        return snapshot.path().getFileName().toString().replace(StateHistory.SUFFIX, "");
    }

    /**
     * Saves the rows as text, so unreadable states are saved too. If a state is too large, the others are saved and the
     * call then fails.
     *
     * @param wantedName empty to name the snapshot after the time in UTC
     */
    public StateFile take(String wantedName, Session session, StateTables tables, Job job) {
        String name = wantedName.isEmpty() ? Times.stamp(clock.instant()) : wantedName;
        Path path = pathOf(name);
        job.begin("Reading the states");
        States.Batch all = new States(session, tables).readMatching(id -> true);
        job.begin("Saving " + Amounts.count(all.found().size(), "state"));
        StateFile saved = locked(job, () -> {
            if (Files.exists(path)) {
                throw new Refusal(
                        "There is a snapshot named " + name + " already.",
                        "Choose another name. Steward never overwrites a snapshot.");
            }
            Collection<StoredState> rows = all.found().values();
            StateSource.of(session, tables).write(path, "Snapshot " + name, clock.instant(), rows);
            return StateFile.open(path);
        });
        if (!all.tooLarge().isEmpty()) {
            throw new Failure(
                    "Snapshot " + name + " lacks the states that are over the limit of " + Amounts.bytes(State.LARGEST)
                            + ": " + Amounts.some(all.tooLarge()) + ".",
                    "The snapshot contains all other states.");
        }
        return saved;
    }

    public Listing list() {
        var readable = new ArrayList<StateFile>();
        var damage = new ArrayList<String>();
        for (Path file : files()) {
            try {
                readable.add(StateFile.open(file));
            } catch (Failure failure) {
                damage.add(failure.problem());
            }
        }
        readable.sort(Comparator.comparing(file -> file.header().keptAt(), Comparator.reverseOrder()));
        return new Listing(readable, damage);
    }

    public StateFile open(String name) {
        return StateFile.open(existing(name));
    }

    /** Reads no snapshot, so a damaged one can be deleted too. Fails if any of them does not exist. */
    public SnapshotDeletion deletionOf(List<String> names) {
        return new SnapshotDeletion(this, names);
    }

    Path folder() {
        return folder;
    }

    /** While the work runs, no other thread or process adds or deletes a snapshot. */
    <T> T locked(Job job, Supplier<T> work) {
        synchronized (Snapshots.class) {
            return LockFile.exclusive(folder.resolve("naming.lock"), job).during(work);
        }
    }

    Path existing(String name) {
        if (Files.notExists(pathOf(name))) {
            throw new Failure(
                    "There is no snapshot named " + name + ".",
                    Remedy.of("Check the name in the list of snapshots.", Action.SHOW_SNAPSHOTS));
        }
        return pathOf(name);
    }

    List<Path> files() {
        return LocalFiles.list(folder, StateHistory.SUFFIX);
    }

    private Path pathOf(String name) {
        if (!name.matches("[A-Za-z0-9_-]{1,100}")) {
            throw new BadInput("\"" + name + "\" cannot be a snapshot's name.", "Use letters, digits, - and _ only.");
        }
        return folder.resolve(name + StateHistory.SUFFIX);
    }
}
