package dev.steward.ui.overview;

import dev.steward.ui.control.Icon;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.Tone;
import javafx.beans.value.ObservableValue;
import org.kordamp.ikonli.feather.Feather;

/** Shows a level by its shape and its colour. */
final class LevelIcon {
    private LevelIcon() {}

    static Icon following(ObservableValue<Finding.Level> level) {
        var icon = new Icon();
        Observe.forLifeOf(icon, level, current -> show(current, icon));
        return icon;
    }

    static Icon of(Finding.Level level) {
        return show(level, new Icon());
    }

    private static Icon show(Finding.Level level, Icon icon) {
        icon.setIconCode(
                switch (level) {
                    case UNKNOWN -> Feather.HELP_CIRCLE;
                    case FINE -> Feather.CHECK_CIRCLE;
                    case NOTABLE -> Feather.ALERT_TRIANGLE;
                    case ATTENTION -> Feather.ALERT_OCTAGON;
                });
        Tone tone = switch (level) {
            case UNKNOWN -> Tone.NEUTRAL;
            case FINE -> Tone.SUCCESS;
            case NOTABLE -> Tone.WARNING;
            case ATTENTION -> Tone.DANGER;
        };
        return tone.applyTo(icon);
    }
}
