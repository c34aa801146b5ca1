package dev.steward.ui.overview;

import dev.steward.protect.coverage.BackupDay;
import dev.steward.text.Amounts;
import dev.steward.text.Words;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.model.Messages;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** A bar for each day, as high as that day's backups are large, with a cross under a day on which a run failed. */
public final class MonthChart extends VBox {
    private static final double HEIGHT = 96;
    private static final double LOWEST_BAR = 4;
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("d MMM", Locale.ENGLISH);

    private final Label largest = Controls.styled(new Label(), "small-print");
    private final HBox bars = Controls.styled(new HBox(), "month-bars");
    private final Label firstDay = Controls.styled(new Label(), "small-print");

    public MonthChart() {
        var filler = new Region();
        HBox.setHgrow(filler, Priority.ALWAYS);
        getChildren()
                .addAll(
                        largest,
                        bars,
                        new HBox(
                                firstDay,
                                filler,
                                Controls.styled(new Label(Messages.of("protection.today")), "small-print")));
    }

    /** Takes the days oldest first. */
    void show(List<BackupDay> days) {
        long most = days.stream().mapToLong(BackupDay::bytes).max().orElse(0);
        largest.setText(most == 0 ? "" : Amounts.bytes(most));
        bars.getChildren().setAll(days.stream().map(day -> columnOf(day, most)).toList());
        firstDay.setText(DAY.format(days.get(0).date()));
        setAccessibleText(tallyOf(days));
    }

    /** "12 backups · 3.4 GB · 1 failed run" */
    static String tallyOf(List<BackupDay> days) {
        int backups = days.stream().mapToInt(BackupDay::backups).sum();
        long bytes = days.stream().mapToLong(BackupDay::bytes).sum();
        int failures = days.stream().mapToInt(BackupDay::failures).sum();
        return Words.listed(
                backups == 0 ? Messages.of("tables.noBackup") : Messages.count("noun.backup", backups),
                bytes == 0 ? "" : Amounts.bytes(bytes),
                failures == 0 ? "" : Messages.count("noun.failedRun", failures));
    }

    private static Node columnOf(BackupDay day, long most) {
        var bar = Controls.styled(new Region(), day.backups() == 0 ? "month-gap" : "month-bar");
        bar.setMinHeight(day.backups() == 0 ? 2 : Math.max(LOWEST_BAR, HEIGHT * day.bytes() / Math.max(1, most)));
        var mark = Controls.styled(new StackPane(), "month-mark");
        if (day.failures() > 0) {
            mark.getChildren().add(new Icon(Feather.X, Tone.DANGER));
        }
        var column = Controls.styled(new VBox(bar, mark), "month-day");
        HBox.setHgrow(column, Priority.ALWAYS);
        Tooltips.onHover(column, Words.listed(DAY.format(day.date()), tallyOf(List.of(day))));
        return column;
    }
}
