package dev.steward.ui.backups;

import dev.steward.backup.Retention;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.model.Messages;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import org.kordamp.ikonli.feather.Feather;

final class PruneView extends View<PruneViewModel> {
    @FXML
    private TextField keepCount;

    @FXML
    private TextField keepDays;

    @FXML
    private TextField keepWeeks;

    @FXML
    private TextField keepMonths;

    @FXML
    private FailurePane mistake;

    @FXML
    private TableView<Retention.Verdict> verdictTable;

    @FXML
    private TableColumn<Retention.Verdict, Retention.Verdict> fateColumn;

    @FXML
    private TableColumn<Retention.Verdict, Retention.Verdict> nameColumn;

    @FXML
    private TableColumn<Retention.Verdict, Retention.Verdict> timeColumn;

    @FXML
    private TableColumn<Retention.Verdict, Retention.Verdict> reasonColumn;

    @FXML
    private Button confirm;

    @FXML
    void initialize() {
        keepCount.textProperty().bindBidirectional(model.rules().count());
        keepDays.textProperty().bindBidirectional(model.rules().days());
        keepWeeks.textProperty().bindBidirectional(model.rules().weeks());
        keepMonths.textProperty().bindBidirectional(model.rules().months());
        mistake.failureProperty().bind(model.mistakeProperty());
        Cells.node(
                fateColumn,
                verdict -> verdict.goes()
                        ? new Badge(Messages.of("common.delete"), Feather.TRASH_2, Tone.DANGER)
                        : new Badge(Messages.of("prune.keep"), Feather.CHECK, Tone.NEUTRAL));
        Cells.text(nameColumn, verdict -> verdict.backup().name());
        Cells.text(timeColumn, verdict -> verdict.backup().started());
        Cells.text(reasonColumn, Retention.Verdict::reason);
        RowBindings.bind(verdictTable, model.verdicts());
        confirm.textProperty()
                .bind(model.deletion()
                        .map(deletion -> Messages.of(
                                "prune.delete",
                                Messages.count("noun.backup", deletion.backups().size()))));
        confirm.disableProperty()
                .bind(model.deletion().map(deletion -> deletion.backups().isEmpty()));
        confirm.setOnAction(event -> model.prune());
    }
}
