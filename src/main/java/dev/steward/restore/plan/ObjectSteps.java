package dev.steward.restore.plan;

import dev.steward.journal.Note;
import dev.steward.journal.Step;
import java.util.List;
import java.util.stream.Stream;

/**
 * The steps for one object, by the phase of the plan in which they run, and what the user is to be told of them.
 *
 * @param snapshots come first of all, so that they show the moment of the confirmation
 * @param staging create the table that the backup's rows are loaded into
 * @param creations create what is only missing, side by side with other objects
 * @param publishing change what is live
 */
record ObjectSteps(
        List<Step> snapshots,
        List<Step> staging,
        List<Step> loads,
        List<Step> creations,
        List<Step> publishing,
        List<Note> notes) {
    static final ObjectSteps NONE = noting(List.of());

    static ObjectSteps noting(List<Note> notes) {
        return new ObjectSteps(List.of(), List.of(), List.of(), List.of(), List.of(), notes);
    }

    static ObjectSteps snapshotting(List<Step> steps) {
        return new ObjectSteps(steps, List.of(), List.of(), List.of(), List.of(), List.of());
    }

    static ObjectSteps loading(List<Step> staging, Step load) {
        return new ObjectSteps(List.of(), staging, List.of(load), List.of(), List.of(), List.of());
    }

    static ObjectSteps creating(Step step) {
        return new ObjectSteps(List.of(), List.of(), List.of(), List.of(step), List.of(), List.of());
    }

    ObjectSteps then(List<? extends Step> later) {
        return new ObjectSteps(snapshots, staging, loads, creations, both(publishing, later), notes);
    }

    ObjectSteps then(Step... later) {
        return then(List.of(later));
    }

    ObjectSteps noted(List<Note> more) {
        return new ObjectSteps(snapshots, staging, loads, creations, publishing, both(notes, more));
    }

    ObjectSteps noted(Note note) {
        return noted(List.of(note));
    }

    ObjectSteps and(ObjectSteps other) {
        return new ObjectSteps(
                both(snapshots, other.snapshots),
                both(staging, other.staging),
                both(loads, other.loads),
                both(creations, other.creations),
                both(publishing, other.publishing),
                both(notes, other.notes));
    }

    Stream<Step> all() {
        return Stream.of(snapshots, staging, loads, creations, publishing).flatMap(List::stream);
    }

    <T extends Step> Stream<T> of(Class<T> kind) {
        return all().filter(kind::isInstance).map(kind::cast);
    }

    private static <T> List<T> both(List<T> first, List<? extends T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
