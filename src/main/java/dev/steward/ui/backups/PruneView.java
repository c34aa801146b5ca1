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

    @Override
    protected void bindControls() {
        bindBothWays(keepCount, model.rules.count());
        bindBothWays(keepDays, model.rules.days());
        bindBothWays(keepWeeks, model.rules.weeks());
        bindBothWays(keepMonths, model.rules.months());
        bind(mistake, model.judging.failureProperty());
        Cells.node(
                fateColumn,
                verdict -> verdict.goes()
                        ? new Badge(Messages.of("common.delete"), Feather.TRASH_2, Tone.DANGER)
                        : new Badge(Messages.of("prune.keep"), Feather.CHECK, Tone.NEUTRAL));
        Cells.text(nameColumn, verdict -> verdict.backup().name());
        Cells.text(timeColumn, verdict -> verdict.backup().started());
        Cells.text(reasonColumn, Retention.Verdict::reason);
        RowBindings.bind(verdictTable, model.verdicts);
        bind(
                confirm,
                model.deletion()
                        .map(deletion -> Messages.of(
                                "prune.delete",
                                Messages.count("noun.backup", deletion.backups().size()))));
        onAction(confirm, model.deletion().map(deletion -> !deletion.backups().isEmpty()), model::prune);
    }
}
