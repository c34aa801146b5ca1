package dev.steward.ui.edit;

import dev.steward.meltano.state.Bookmark;
import dev.steward.text.Amounts;
import dev.steward.ui.command.Command;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.model.Messages;
import java.util.List;
import java.util.Map;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/** Asks where a stream is to go back to. */
public final class RewindViewModel extends DialogModel {
    final ObjectProperty<String> key = new SimpleObjectProperty<>("");

    private final StateReviews reviews;
    private final String stateId;
    private final String stream;
    private final Map<String, List<Bookmark.Field>> fields;
    private final StringProperty value = new SimpleStringProperty("");

    RewindViewModel(StateReviews reviews, String stateId, Bookmark bookmark) {
        this.reviews = reviews;
        this.stateId = stateId;
        stream = bookmark.stream();
        fields = bookmark.fields();
        key.addListener((property, old, current) ->
                value.set(valuesOf(current).stream().findFirst().orElse("")));
        keys().stream().findFirst().ifPresent(key::set);
    }

    public String title() {
        return Messages.of("rewind.rewind", stream);
    }

    /** The likeliest position first. */
    public List<String> keys() {
        return List.copyOf(fields.keySet());
    }

    public StringProperty valueProperty() {
        return value;
    }

    public ObservableValue<String> present() {
        return key.map(current -> Amounts.some(valuesOf(current)));
    }

    public void review() {
        String chosen = key.get();
        String position = value.get().strip();
        reviews.review(
                        Messages.of("rewind.rewindTitle"),
                        edits -> edits.streams().rewind(stateId, stream, chosen, position),
                        () -> Command.of("state rewind-stream", stateId, stream, position)
                                .option("--key", chosen))
                .afterSuccess(this::close);
    }

    private List<String> valuesOf(String chosen) {
        return fields.getOrDefault(chosen, List.of()).stream()
                .map(Bookmark.Field::text)
                .toList();
    }
}
