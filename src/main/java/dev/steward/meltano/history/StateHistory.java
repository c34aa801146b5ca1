package dev.steward.meltano.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.StoredState;
import dev.steward.storage.Digests;
import dev.steward.storage.LocalFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Every version of a state that Steward has replaced, or that the user has opened. The table itself keeps none. No file
 * is ever changed, so neither a crash nor a second process can damage one.
 */
public final class StateHistory {
    static final String SUFFIX = ".jsonl";
    private static final String REPLACED = "-replaced" + SUFFIX;
    private static final String WRITTEN = "-written" + SUFFIX;

    private final Path folder;
    private final Clock clock;

    /**
     * The versions of one state.
     *
     * @param versions newest first
     * @param damage a sentence for each file that could not be searched
     */
    public record Versions(List<StateVersion> versions, List<String> damage) {
        public Optional<Failure> failure() {
            return Failure.ifAny(damage, "Part of the history cannot be read.", "The other versions are not affected.");
        }

        public StateVersion named(String id) {
            return versions.stream()
                    .filter(version -> version.id().equals(id))
                    .findFirst()
                    .orElseThrow(() -> new Failure(
                            "The history of this state has no version " + id + ".",
                            Remedy.of("Choose a version from the state's history.", Action.SHOW_STATE_HISTORY)));
        }
    }

    public StateHistory(Path folder, Clock clock) {
        this.folder = folder;
        this.clock = clock;
    }

    public Snapshots snapshots() {
        return new Snapshots(folder.resolve("snapshots"), clock);
    }

    public void keepOpened(StateSource source, StoredState row) {
        var version = new StateVersion(row, "Opened");
        Path file = opened(source, row.stateId()).resolve(version.id() + SUFFIX);
        if (Files.notExists(file)) {
            source.write(file, version.why(), clock.instant(), List.of(row));
        }
    }

    /** Keeps both sides of a change, for history and for undo. A state that is on one side only is new, or deleted. */
    public void keepChange(
            StateSource source, UUID change, String title, List<StoredState> replaced, List<State> written) {
        Instant now = clock.instant();
        source.write(changes(source).resolve(change + REPLACED), "Replaced by: " + title, now, replaced);
        List<StoredState> rows =
                written.stream().map(state -> new StoredState(state, now)).toList();
        source.write(changes(source).resolve(change + WRITTEN), title, now, rows);
    }

    public SortedMap<String, StoredState> replacedBy(StateSource source, UUID change) {
        return StateFile.open(changes(source).resolve(change + REPLACED)).rows();
    }

    public SortedMap<String, StoredState> writtenBy(StateSource source, UUID change) {
        return StateFile.open(changes(source).resolve(change + WRITTEN)).rows();
    }

    /** Returns the states that Steward itself wrote recently. Those writes are no sign of a running pipeline. */
    public Set<State> writtenWithin(StateSource source, Duration time) {
        long since = clock.instant().minus(time).toEpochMilli();
        var written = new HashSet<State>();
        for (Path file : LocalFiles.list(changes(source), WRITTEN)) {
            try {
                if (file.toFile().lastModified() >= since) {
                    StateFile.open(file).rows().values().forEach(row -> written.add(row.state()));
                }
            } catch (Failure onlyAHint) {
                // At worst, the user gets an unnecessary warning.
            }
        }
        return written;
    }

    /** Returns all kept versions of a state, together with its current row on the server, if any. */
    public Versions of(StateSource source, String stateId, @Nullable StoredState current, Job job) {
        var versions = new LinkedHashMap<StoredState, StateVersion>();
        var damage = new ArrayList<String>();
        if (current != null) {
            versions.put(current, new StateVersion(current, StateVersion.CURRENT));
        }
        var files = new ArrayList<>(LocalFiles.list(changes(source), REPLACED));
        files.addAll(snapshots().files());
        files.addAll(LocalFiles.list(opened(source, stateId), SUFFIX));
        for (Path path : files) {
            job.throwIfCancelled();
            try {
                StateFile file = StateFile.open(path);
                if (source.wrote(file)) {
                    String why = file.header().label();
                    file.row(stateId).ifPresent(row -> versions.putIfAbsent(row, new StateVersion(row, why)));
                }
            } catch (Failure failure) {
                damage.add(failure.problem());
            }
        }
        Comparator<StateVersion> newestFirst = Comparator.comparing(
                        (StateVersion version) -> version.row().equals(current))
                .thenComparing(version -> version.row().updatedAt())
                .reversed();
        return new Versions(versions.values().stream().sorted(newestFirst).toList(), damage);
    }

    /** An ID may contain any character, so its hash is used as the file name. */
    static String fileNameFor(String text) {
        return Digests.sha256Of(text.getBytes(UTF_8)).substring(0, 32);
    }

    private Path changes(StateSource source) {
        return folder.resolve(source.folderName()).resolve("changes");
    }

    private Path opened(StateSource source, String stateId) {
        return folder.resolve(source.folderName()).resolve("opened").resolve(fileNameFor(stateId));
    }
}
