package dev.steward.ui.control;

import dev.steward.ui.model.RemedyOffers;
import java.util.List;
import javafx.scene.layout.FlowPane;

/** A button for each choice of a remedy that the screen can carry out. It takes no room while there is none. */
final class RemedyButtons extends FlowPane {
    RemedyButtons() {
        getStyleClass().add("remedies");
        show(List.of());
    }

    void show(List<RemedyOffers.Offer> offers) {
        getChildren()
                .setAll(offers.stream()
                        .map(offer -> Controls.button(offer.label(), offer.action()))
                        .toList());
        Visibility.when(this, !offers.isEmpty());
    }
}
