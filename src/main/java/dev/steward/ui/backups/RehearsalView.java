package dev.steward.ui.backups;

import dev.steward.restore.rehearsal.Rehearsal;
import dev.steward.text.Amounts;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import javafx.fxml.FXML;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

final class RehearsalView extends View<RehearsalViewModel> {
    @FXML
    private Label title;

    @FXML
    private VBox summary;

    @FXML
    private TableView<Rehearsal.Outcome> outcomeTable;

    @FXML
    private TableColumn<Rehearsal.Outcome, Rehearsal.Outcome> objectColumn;

    @FXML
    private TableColumn<Rehearsal.Outcome, Rehearsal.Outcome> verdictColumn;

    @FXML
    private TableColumn<Rehearsal.Outcome, Rehearsal.Outcome> rowsColumn;

    @FXML
    private TableColumn<Rehearsal.Outcome, Rehearsal.Outcome> noteColumn;

    @FXML
    private Label note;

    @Override
    protected void bindControls() {
        title.setText(model.title());
        summary.getChildren().add(new Callout(model.summary(), model.hasPassed() ? Tone.SUCCESS : Tone.DANGER));
        Cells.text(objectColumn, outcome -> outcome.id().toString());
        Cells.node(verdictColumn, outcome -> switch (outcome.verdict()) {
            case RESTORED -> new Badge(Messages.of("rehearsal.cameBack"), Feather.CHECK, Tone.SUCCESS);
            case SYNTAX_ONLY -> new Badge(Messages.of("rehearsal.syntaxOnly"), Feather.CODE, Tone.NEUTRAL);
            case FAILED -> new Badge(Messages.of("common.failed"), Feather.ALERT_OCTAGON, Tone.DANGER);
        });
        Cells.text(rowsColumn, outcome -> outcome.rows() == null ? "" : Amounts.number(outcome.rows()));
        Cells.text(noteColumn, Rehearsal.Outcome::note);
        RowBindings.bind(outcomeTable, model.outcomes);
        Visibility.text(note, model.outcomes.selectedProperty().map(Rehearsal.Outcome::note));
    }
}
