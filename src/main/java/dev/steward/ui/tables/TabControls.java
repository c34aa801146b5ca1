package dev.steward.ui.tables;

import dev.steward.activity.SavedTable;
import dev.steward.journal.Note;
import dev.steward.text.Times;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Focus;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.Paragraph;
import dev.steward.ui.control.Tone;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** What the tabs of a table share. */
final class TabControls {
    private TabControls() {}

    /** A quiet line for each note, so that the notes leave room for the list below. */
    static void showNotes(VBox box, ObservableValue<List<Note>> notes) {
        Controls.fill(box, notes, TabControls::lineOf);
    }

    /** Enter, or a double click on a row. */
    static void onOpen(TableView<?> table, Runnable open) {
        Focus.onKey(table, KeyCode.ENTER, open);
        table.setOnMouseClicked(click -> {
            if (click.getClickCount() == 2
                    && click.getTarget() instanceof Node target
                    && Stream.iterate(target, Objects::nonNull, Node::getParent).anyMatch(TableRow.class::isInstance)) {
                open.run();
            }
        });
    }

    static <T> void bind(ComboBox<T> box, SelectableRows<T> choices, Function<T, String> title) {
        box.setConverter(Controls.naming(title));
        // Replacing the items makes the box change its value, which the view model must not take for the user's choice.
        var following = new AtomicBoolean();
        Runnable follow = () -> {
            following.set(true);
            if (!box.getItems().equals(choices.rows().getValue())) {
                box.getItems().setAll(choices.rows().getValue());
            }
            box.setValue(choices.selectedProperty().get());
            following.set(false);
        };
        Observe.forLifeOf(box, choices.rows(), all -> follow.run());
        Observe.forLifeOf(box, choices.selectedProperty(), chosen -> follow.run());
        box.valueProperty().addListener((property, old, chosen) -> {
            if (!following.get() && chosen != null) {
                choices.select(List.of(chosen));
            }
        });
    }

    static String titleOf(SavedTable saved) {
        return Messages.of(
                "tables.backupChoice", saved.backup().name(), Times.exact(saved.time()), saved.repositoryName());
    }

    private static Node lineOf(Note note) {
        var line = Controls.styled(new Paragraph(note.sentences()), "muted", "note-line");
        line.setGraphic(
                note.isWarning()
                        ? new Icon(Feather.ALERT_TRIANGLE, Tone.WARNING)
                        : new Icon(Feather.INFO, Tone.NEUTRAL));
        return line;
    }
}
