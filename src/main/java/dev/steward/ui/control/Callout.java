package dev.steward.ui.control;

import javafx.scene.layout.HBox;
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
        getChildren().addAll(tone.applyTo(new FontIcon(icon)), new Paragraph(text));
        getStyleClass().add("callout");
        tone.applyTo(this);
    }
}
