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
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/** The job that the bar shows, and the list of all jobs. */
public final class JobBarViewModel {
    final BooleanProperty listOpen = new SimpleBooleanProperty();
    final StringBinding tally;
    final ObservableList<JobItem> all;

    /** The newest running job, or else the newest. */
    final ObjectBinding<@Nullable JobItem> shownJob;

    public JobBarViewModel(JobRunner jobs) {
        all = jobs.listed();
        shownJob = Bindings.createObjectBinding(
                () -> Stream.concat(jobs.running().stream(), all.stream())
                        .findFirst()
                        .orElse(null),
                all,
                jobs.running());
        tally = Bindings.createStringBinding(
                () -> jobs.running().isEmpty()
                        ? Messages.count("noun.job", all.size())
                        : Messages.of("jobBar.running", jobs.running().size()),
                all,
                jobs.running());
    }
}
