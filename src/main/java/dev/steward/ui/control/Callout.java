package dev.steward.ui.control;

import dev.steward.journal.Note;
import dev.steward.ui.model.RemedyOffers;
import java.util.List;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;

/** A remark in a tinted box. */
public final class Callout extends HBox {
    private final Region words;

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
        if (offers.isEmpty()) {
            words = new Paragraph(text);
        } else {
            var buttons = new RemedyButtons();
            buttons.show(offers);
            words = new VBox(4, new Paragraph(text), buttons);
            setHgrow(words, Priority.ALWAYS);
        }
        getChildren().addAll(new Icon(icon, tone), words);
        getStyleClass().add("callout");
        tone.applyTo(this);
    }

    /** Puts a button at the right end. */
    public Callout with(Button button) {
        setHgrow(words, Priority.ALWAYS);
        words.setMaxWidth(Double.MAX_VALUE);
        setAlignment(Pos.CENTER_LEFT);
        button.setMinWidth(USE_PREF_SIZE);
        getChildren().add(button);
        return this;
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
