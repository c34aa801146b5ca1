package dev.steward.ui.connect;

import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.Paragraph;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Views;
import dev.steward.ui.screen.Page;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Feature;
import java.util.List;
import javafx.scene.Parent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** What the window says about its connection above a page. */
public final class Banners {
    private Banners() {}

    /** An outage, and what this user may not do on the page. */
    public static Parent above(Parent content, Page page, Connection connection, ConnectionStatusViewModel status) {
        var whole = new VBox(Views.of(status));
        List<Feature> features = page == Page.STATE
                ? List.of(Feature.CHANGE_STATE, Feature.CLEAR_STATE)
                : page == Page.LOCKS ? List.of(Feature.CLEAR_LOCKS) : List.of();
        features.stream()
                .map(connection::denial)
                .filter(reason -> !reason.isEmpty())
                .findFirst()
                .ifPresent(reason -> {
                    var banner = Controls.styled(
                            new HBox(new Icon(Feather.SLASH, Tone.WARNING), new Paragraph(reason)), "banner");
                    whole.getChildren().add(banner);
                });
        // The page has the height that is left, however much it would like.
        var room = new StackPane(content);
        room.setMinHeight(0);
        room.setPrefHeight(0);
        VBox.setVgrow(room, Priority.ALWAYS);
        whole.getChildren().add(room);
        whole.setMinSize(0, 0);
        return whole;
    }
}
