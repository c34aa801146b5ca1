package dev.steward.ui.control;

import dev.steward.journal.Note;
import dev.steward.ui.model.Messages;
import java.util.List;
import java.util.function.Function;
import javafx.beans.value.ObservableValue;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A remark in a tinted box. */
public final class Callout extends HBox {
    public Callout(String text, Tone tone) {
        Ikon icon = switch (tone) {
            case NEUTRAL, ACCENT -> Feather.INFO;
            case SUCCESS -> Feather.CHECK_CIRCLE;
            case WARNING -> Feather.ALERT_TRIANGLE;
            case DANGER -> Feather.ALERT_OCTAGON;
        };
        getChildren().addAll(tone.applyTo(new FontIcon(icon)), new Paragraph(Messages.withoutCommandLine(text)));
        getStyleClass().add("callout");
        tone.applyTo(this);
    }

    /** Keeps a callout for each remark in a box, which is hidden while there are none. */
    public static <T> void fill(Pane box, ObservableValue<List<T>> remarks, Function<T, Callout> callout) {
        Watch.forLifeOf(box, remarks.orElse(List.of()), all -> {
            box.getChildren().setAll(all.stream().map(callout).toList());
            Show.when(box, !all.isEmpty());
        });
    }

    public static Callout of(Note note) {
        return new Callout(
                note.sentences(),
                switch (note.level()) {
                    case INFO -> Tone.NEUTRAL;
                    case WARNING -> Tone.WARNING;
                    case RISK -> Tone.DANGER;
                });
    }
}
