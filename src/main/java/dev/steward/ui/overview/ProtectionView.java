package dev.steward.ui.overview;

import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.Paragraph;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.workbench.Feature;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

final class ProtectionView extends View<ProtectionViewModel> {
    @FXML
    private Label headline;

    @FXML
    private Label explanation;

    @FXML
    private VBox concerns;

    @FXML
    private HBox actions;

    @FXML
    private Button backUpThese;

    @FXML
    private Hyperlink showUnprotected;

    @FXML
    private Label monthTally;

    @FXML
    private MonthChart chart;

    @FXML
    private Label nextRun;

    @Override
    protected void bindControls() {
        ObservableValue<Finding> summary = model.summary();
        bind(headline, summary.map(Finding::headline));
        headline.setGraphic(LevelIcon.following(summary.map(Finding::level)));
        Visibility.text(explanation, summary.map(Finding::explanation));
        Controls.fill(concerns, model.concerns(), ProtectionView::lineOf);

        Visibility.when(actions, model.source.unprotected().map(count -> count > 0));
        Visibility.whenAny(backUpThese, model.source.toBackUp());
        onAction(backUpThese, model::backUp);
        NotGranted.because(model.denial(Feature.BACK_UP), backUpThese);
        onAction(showUnprotected, model.showUnprotected);

        Observe.forLifeOf(chart, model.days(), chart::show);
        monthTally.textProperty().bind(model.monthTally());
        Visibility.text(nextRun, model.nextRun());
    }

    private static Node lineOf(ProtectionViewModel.Concern concern) {
        return new HBox(8, LevelIcon.of(concern.level()), new Paragraph(Cells.printable(concern.text())));
    }
}
