package dev.steward.ui.connect;

import dev.steward.failure.Failure;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Profiles;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;

/** The saved profiles, as last read. */
final class SavedProfiles {
    private final JobRunner jobs;
    private final Profiles profiles;
    private final Consumer<Failure> onFailure;
    private final ObjectProperty<List<Destination.Remote>> all = new SimpleObjectProperty<>(List.of());
    private final ObjectProperty<List<String>> setAside = new SimpleObjectProperty<>(List.of());
    private long latest;

    /** A damaged file is found only once, so a failure is reported even if a newer read has started. */
    SavedProfiles(JobRunner jobs, Profiles profiles, Consumer<Failure> onFailure) {
        this.jobs = jobs;
        this.profiles = profiles;
        this.onFailure = onFailure;
    }

    ObservableValue<List<Destination.Remote>> all() {
        return all;
    }

    /** A reminder of each damaged file of profiles. */
    ObservableValue<List<String>> setAside() {
        return setAside;
    }

    void reload() {
        long mine = ++latest;
        jobs.read(
                job -> Map.entry(profiles.list(), profiles.setAside()),
                found -> {
                    if (mine == latest) {
                        all.set(found.getKey());
                        setAside.set(found.getValue());
                    }
                },
                failure -> {
                    all.set(List.of());
                    onFailure.accept(failure);
                });
    }
}
