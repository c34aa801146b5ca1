package dev.steward.ui.shell;

import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.model.Messages;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.ObjectBinding;
import javafx.beans.binding.StringBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/** The job that the bar shows, and the list of all jobs. */
public final class JobBarViewModel {
    final BooleanProperty listOpen = new SimpleBooleanProperty();

    private final JobRunner jobs;
    private final ObjectBinding<@Nullable JobItem> shownJob;
    private final StringBinding tally;

    public JobBarViewModel(JobRunner jobs) {
        this.jobs = jobs;
        shownJob = Bindings.createObjectBinding(
                () -> Stream.concat(jobs.running().stream(), jobs.listed().stream())
                        .findFirst()
                        .orElse(null),
                jobs.listed(),
                jobs.running());
        tally = Bindings.createStringBinding(
                () -> jobs.running().isEmpty()
                        ? Messages.count("noun.job", jobs.listed().size())
                        : Messages.of("jobBar.running", jobs.running().size()),
                jobs.listed(),
                jobs.running());
    }

    /** The newest running job, or else the newest. */
    public ObservableValue<@Nullable JobItem> shownJob() {
        return shownJob;
    }

    public ObservableValue<String> tally() {
        return tally;
    }

    public ObservableList<JobItem> all() {
        return jobs.listed();
    }
}
