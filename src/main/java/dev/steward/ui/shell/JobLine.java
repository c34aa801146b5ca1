package dev.steward.ui.shell;

import static java.util.Objects.requireNonNull;

import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.model.Messages;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;

/** One job on one line: a bar and Cancel while it runs, its outcome afterwards. */
final class JobLine extends HBox {
    private final ObjectProperty<@Nullable JobItem> job = new SimpleObjectProperty<>();

    JobLine() {
        getStyleClass().add("job-line");
        ObservableValue<JobItem.Status> status = job.flatMap(JobItem::statusProperty);
        ObservableValue<Boolean> running = status.map(
                        ignored -> job.get() != null && job.get().isRunning())
                .orElse(false);

        var icon = new Icon();
        icon.iconCodeProperty().bind(status.map(current -> iconOf(current)).orElse(Feather.ACTIVITY));
        Tone.bind(icon, status.map(JobLine::toneOf).orElse(Tone.NEUTRAL));
        var title = Controls.styled(new Label(), "strong");
        title.textProperty().bind(job.map(JobItem::title).orElse(""));
        Visibility.when(title, job.isNotNull());
        var message = Controls.styled(new Label(), "muted");
        message.textProperty()
                .bind(job.flatMap(JobItem::messageProperty)
                        .map(text -> text.equals(title.getText()) ? "" : text.replace('\n', ' '))
                        .orElse(Messages.of("jobLine.noJobsYet")));
        Tooltips.whenClipped(message);
        // Takes up the slack, so that Cancel stays under the mouse as the words change.
        message.setMaxWidth(Double.MAX_VALUE);
        setHgrow(message, Priority.ALWAYS);

        var bar = new ProgressBar();
        bar.progressProperty().bind(job.flatMap(JobItem::fractionProperty).orElse(0));
        var figures = new Label();
        figures.textProperty().bind(job.flatMap(JobItem::figuresProperty));
        var cancel = Controls.styled(new Button(Messages.of("common.cancel")), "small", "cancel-job");
        cancel.disableProperty()
                .bind(status.map(JobItem.Status.CANCELLING::equals).orElse(true));
        cancel.setOnAction(event -> requireNonNull(job.get()).cancel());
        for (Region part : List.of(bar, figures, cancel)) {
            part.setMinWidth(USE_PREF_SIZE);
            Visibility.when(part, running);
        }
        title.setMinWidth(USE_PREF_SIZE);
        title.setMaxWidth(480);
        getChildren().addAll(icon, title, message, bar, figures, cancel);
    }

    ObjectProperty<@Nullable JobItem> jobProperty() {
        return job;
    }

    /** For a job that has ended. */
    static Node iconOf(JobItem ended) {
        JobItem.Status status = ended.statusProperty().get();
        return toneOf(status).applyTo(new Icon(iconOf(status)));
    }

    private static Ikon iconOf(JobItem.Status status) {
        return switch (status) {
            case RUNNING, CANCELLING -> Feather.LOADER;
            case DONE -> Feather.CHECK_CIRCLE;
            case FAILED -> Feather.ALERT_OCTAGON;
            case CANCELLED -> Feather.SLASH;
        };
    }

    private static Tone toneOf(JobItem.Status status) {
        return switch (status) {
            case RUNNING, CANCELLING -> Tone.ACCENT;
            case DONE -> Tone.SUCCESS;
            case FAILED -> Tone.DANGER;
            case CANCELLED -> Tone.NEUTRAL;
        };
    }
}
