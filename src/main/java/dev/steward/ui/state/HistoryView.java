package dev.steward.ui.state;

import static java.util.Comparator.comparing;

import dev.steward.meltano.history.StateVersion;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.View;
import dev.steward.workbench.Feature;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;

final class HistoryView extends View<HistoryViewModel> {
    @FXML
    private LoadingPane searching;

    @FXML
    private FailurePane damage;

    @FXML
    private TableView<StateVersion> versionTable;

    @FXML
    private TableColumn<StateVersion, StateVersion> timeColumn;

    @FXML
    private TableColumn<StateVersion, StateVersion> whyColumn;

    @FXML
    private LoadingPane comparing;

    @FXML
    private Label comparison;

    @FXML
    private CodeView versionDiff;

    @FXML
    private Button rollBack;

    @Override
    protected void bindControls() {
        searching.follow(model.history);
        bind(damage, model.damage());
        Cells.time(timeColumn, version -> version.row().updatedAt(), model.clock());
        Cells.text(whyColumn, StateVersion::why);

        RowBindings.bindMany(versionTable, model.versions);
        comparing.follow(model.diff);
        bind(comparison, model.comparison());
        bind(versionDiff, model.diff.valueProperty());
        onAction(rollBack, model.restorable(), model::rollBack);
        NotGranted.because(model.denial(Feature.CHANGE_STATE), rollBack);
    }
}
