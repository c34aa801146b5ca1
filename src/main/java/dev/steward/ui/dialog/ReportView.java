package dev.steward.ui.dialog;

import dev.steward.text.Amounts;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.FittedScroll;
import dev.steward.ui.control.View;
import dev.steward.ui.model.Messages;
import javafx.fxml.FXML;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

final class ReportView extends View<ReportViewModel> {
    private static final int MOST_NOTES = 100;

    @FXML
    private Label title;

    @FXML
    private FittedScroll scroll;

    @FXML
    private VBox notes;

    @Override
    protected void bindControls() {
        title.setText(model.title);
        model.notes.stream().limit(MOST_NOTES).map(Callout::of).forEach(notes.getChildren()::add);
        if (model.notes.size() > MOST_NOTES) {
            notes.getChildren()
                    .add(new Label(Messages.of("report.andMore", Amounts.number(model.notes.size() - MOST_NOTES))));
        }
        scroll.tallestProperty().set(420);
    }
}
