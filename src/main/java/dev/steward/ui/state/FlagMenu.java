package dev.steward.ui.state;

import dev.steward.meltano.state.StateFlag;
import dev.steward.text.Amounts;
import dev.steward.text.Words;
import dev.steward.ui.control.Observe;
import dev.steward.ui.model.Messages;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import javafx.beans.property.Property;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuButton;
import javafx.scene.control.RadioMenuItem;
import javafx.scene.control.SeparatorMenuItem;

/** Narrows the state list to those with a flag, and says how many have each. */
public final class FlagMenu extends MenuButton {
    private static final List<Integer> QUIET_DAYS = List.of(1, 2, 7, 14, 30);

    void follow(StateList list) {
        offer(list, Messages.of("flagMenu.allStates"), Set.of(), new SimpleStringProperty(""));
        offer(list, Messages.of("flagMenu.toRepair"), StateFlag.HARMFUL, new SimpleStringProperty(""));
        offer(list, Messages.of("flagMenu.anyFlag"), EnumSet.allOf(StateFlag.class), new SimpleStringProperty(""));
        getItems().add(new SeparatorMenuItem());
        for (StateFlag flag : StateFlag.values()) {
            offer(
                    list,
                    Words.capitalized(flag.word()),
                    Set.of(flag),
                    list.listing()
                            .map(all -> " (" + Amounts.number(all.count(flag)) + ")")
                            .orElse(""));
        }
        var stalledAfter = new Menu(Messages.of("flagMenu.stalledMeansNoWrite"));
        QUIET_DAYS.forEach(days ->
                stalledAfter.getItems().add(option(Messages.count("noun.day", days), days, list.quietDaysProperty())));
        getItems().addAll(new SeparatorMenuItem(), stalledAfter);
    }

    private void offer(StateList list, String title, Set<StateFlag> flags, ObservableValue<String> count) {
        RadioMenuItem item = option(title, flags, list.wantedFlagsProperty());
        item.textProperty().bind(count.map(title::concat));
        Observe.forLifeOf(
                this, list.wantedFlagsProperty(), wanted -> setText(wanted.equals(flags) ? title : getText()));
        getItems().add(item);
    }

    private <T> RadioMenuItem option(String title, T value, Property<T> chosen) {
        var item = new RadioMenuItem(title);
        item.setOnAction(event -> {
            item.setSelected(true);
            chosen.setValue(value);
        });
        Observe.forLifeOf(this, chosen, current -> item.setSelected(value.equals(current)));
        return item;
    }
}
