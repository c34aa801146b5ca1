package dev.steward.ui.control;

import dev.steward.ui.model.RemedyOffers;
import java.util.List;
import javafx.scene.control.Button;
import javafx.scene.layout.FlowPane;

/** A button for each choice of a remedy that the screen can carry out. It takes no room while there is none. */
final class RemedyButtons extends FlowPane {
    RemedyButtons() {
        getStyleClass().add("remedies");
        show(List.of());
    }

    void show(List<RemedyOffers.Offer> offers) {
        getChildren().setAll(offers.stream().map(RemedyButtons::buttonFor).toList());
        Visibility.when(this, !offers.isEmpty());
    }

    private static Button buttonFor(RemedyOffers.Offer offer) {
        var button = new Button(offer.label());
        button.setMnemonicParsing(false);
        button.setOnAction(event -> offer.action().run());
        return button;
    }
}
