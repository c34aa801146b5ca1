package dev.steward.ui.backups;

import dev.steward.archive.Repository;
import dev.steward.backup.Timeline;
import dev.steward.schema.ObjectId;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.screen.ConnectedDialog;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import java.util.function.Consumer;
import javafx.beans.value.ObservableValue;

/** Which backups have an object, and when it changed. */
public final class TimelineViewModel extends ConnectedDialog {
    final String title;
    final Loadable<List<Timeline.Point>> search = untilDismissed(loadable());
    final SelectableRows<Timeline.Point> points =
            new SelectableRows<>(point -> point.backup().name());

    private final Consumer<String> goToBackup;

    TimelineViewModel(ScreenContext context, Repository repository, ObjectId id, Consumer<String> goToBackup) {
        super(context);
        this.goToBackup = goToBackup;
        title = Messages.of("timeline.timelineOf", id);
        search.onChange(found -> {
            points.setRows(found);
            points.selectFirst(
                    point -> point.event() == Timeline.Event.CHANGED || point.event() == Timeline.Event.FIRST);
        });
        search.load(job -> Timeline.of(repository, id, job));
    }

    public ObservableValue<String> summary() {
        return search.map(all -> Messages.of(
                        "timeline.inOfWith",
                        all.stream().filter(Timeline.Point::holdsIt).count(),
                        Messages.count("noun.backup", all.size()),
                        Messages.count(
                                "noun.change",
                                all.stream()
                                        .filter(point -> point.event() == Timeline.Event.CHANGED)
                                        .count())))
                .orElse("");
    }

    public ObservableValue<String> detail() {
        return points.selectedProperty().map(point -> switch (point.event()) {
            case SAME -> Messages.of("timeline.asInBackupBefore");
            case ABSENT -> Messages.of("timeline.notInThisBackup");
            case UNKNOWN -> Messages.of("timeline.notInThisBackupWhich");
            default -> point.detail();
        });
    }

    public void openSelected() {
        points.selected().ifPresent(point -> {
            close();
            goToBackup.accept(point.backup().name());
        });
    }
}
