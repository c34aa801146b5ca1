package dev.steward.restore;

import dev.steward.journal.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The steps for one object, by the phase of the plan in which they run.
 *
 * @param snapshots come first of all, so that they show the moment of the confirmation
 * @param staging create the table that the backup's rows are loaded into
 * @param creations create what is only missing, side by side with other objects
 * @param publishing change what is live
 */
record ObjectSteps(
        List<Step> snapshots, List<Step> staging, List<Step> loads, List<Step> creations, List<Step> publishing) {
    ObjectSteps() {
        this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    Stream<Step> all() {
        return Stream.of(snapshots, staging, loads, creations, publishing).flatMap(List::stream);
    }
}
