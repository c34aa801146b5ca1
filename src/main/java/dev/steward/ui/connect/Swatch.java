package dev.steward.ui.connect;

import dev.steward.profile.Colour;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Tone;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Destination;
import java.util.stream.Stream;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import org.kordamp.ikonli.feather.Feather;

/** A profile's colour. The profile's name is always beside it, so colour is never the only signal. */
public final class Swatch extends Region {
    Swatch(Colour colour) {
        getStyleClass().add("swatch");
        paint(this, colour);
    }

    /** The stylesheet turns the mark into {@code -color-profile}. */
    public static void paint(Node node, Colour colour) {
        Stream.of(Colour.values())
                .forEach(each ->
                        node.pseudoClassStateChanged(PseudoClass.getPseudoClass("is-" + each.word()), each == colour));
    }

    /** A profile in a list: its colour, its name over its address, and its marks. */
    static HBox beside(Destination.Remote profile) {
        var words = (Region) Cells.card(profile.name(), profile.summary(), profile.summary());
        words.setMinWidth(0);
        HBox.setHgrow(words, Priority.ALWAYS);
        var row = new HBox(new Swatch(profile.colour()), words);
        if (profile.readOnly()) {
            row.getChildren().add(new Badge(Messages.of("common.readOnly"), Feather.EYE, Tone.WARNING).iconOnly(""));
        }
        if (profile.production()) {
            row.getChildren()
                    .add(new Badge(Messages.of("common.production"), Feather.ALERT_TRIANGLE, Tone.DANGER).iconOnly(""));
        }
        row.getStyleClass().add("row");
        return row;
    }
}
