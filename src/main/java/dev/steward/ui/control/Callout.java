package dev.steward.ui.control;

import dev.steward.journal.Note;
import dev.steward.ui.model.RemedyOffers;
import java.util.List;
import java.util.function.Function;
import javafx.beans.value.ObservableValue;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A remark in a tinted box. */
public final class Callout extends HBox {
    public Callout(String text, Tone tone) {
        this(text, tone, List.of());
    }

    private Callout(String text, Tone tone, List<RemedyOffers.Offer> offers) {
        Ikon icon = switch (tone) {
            case NEUTRAL, ACCENT -> Feather.INFO;
            case SUCCESS -> Feather.CHECK_CIRCLE;
            case WARNING -> Feather.ALERT_TRIANGLE;
            case DANGER -> Feather.ALERT_OCTAGON;
        };
        Region words = new Paragraph(text);
        if (!offers.isEmpty()) {
            var buttons = new RemedyButtons();
            buttons.show(offers);
            words = new VBox(4, words, buttons);
            setHgrow(words, Priority.ALWAYS);
        }
        getChildren().addAll(tone.applyTo(new FontIcon(icon)), words);
        getStyleClass().add("callout");
        tone.applyTo(this);
    }

    /** Keeps a callout for each remark in a box, which is hidden while there are none. */
    public static <T> void fill(Pane box, ObservableValue<List<T>> remarks, Function<T, Callout> callout) {
        Observe.forLifeOf(box, remarks.orElse(List.of()), all -> {
            box.getChildren().setAll(all.stream().map(callout).toList());
            Visibility.when(box, !all.isEmpty());
        });
    }

    public static Callout of(Note note) {
        return of(note, RemedyOffers.NONE);
    }

    /** With a button for each of the note's choices that is on offer. */
    public static Callout of(Note note, RemedyOffers offers) {
        Tone tone = switch (note.level()) {
            case INFO -> Tone.NEUTRAL;
            case WARNING -> Tone.WARNING;
            case RISK -> Tone.DANGER;
        };
        return new Callout(note.sentences(), tone, offers.offersFor(note.remedy()));
    }
}
