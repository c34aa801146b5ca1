package dev.steward.ui.overview;

import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import java.util.List;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

final class AlertsView extends View<AlertsViewModel> {
    @FXML
    private Label title;

    @FXML
    private LoadingPane listing;

    @FXML
    private VBox alertList;

    @FXML
    private Node none;

    @Override
    protected void bindControls() {
        title.setText(model.title);
        listing.follow(model.alerts);
        Controls.fill(alertList, model.alerts.orElse(List.of()), AlertsView::calloutOf);
        Visibility.when(none, alertList.visibleProperty().not());
    }

    static Callout calloutOf(Alerts.Alert alert) {
        var callout = new Callout(alert.text(), alert.red() ? Tone.DANGER : Tone.WARNING);
        alert.offers().forEach(offer -> callout.with(Controls.button(offer.label(), offer.action())));
        return callout;
    }
}
