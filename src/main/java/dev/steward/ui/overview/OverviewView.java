package dev.steward.ui.overview;

import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.Paragraph;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Frames;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.Page;
import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

final class OverviewView extends View<OverviewViewModel> {
    @FXML
    private Label server;

    @FXML
    private Button refresh;

    @FXML
    private VBox sections;

    @FXML
    private VBox caveats;

    @FXML
    private VBox alerts;

    @FXML
    private HBox cards;

    @FXML
    private VBox tour;

    @FXML
    private Button toState;

    @FXML
    private Button toLocks;

    @FXML
    private Button toBackups;

    @FXML
    private Button stageAccident;

    @FXML
    private Button toTable;

    @FXML
    private Button toIngest;

    @Override
    protected void bindControls() {
        server.setText(model.server());
        onAction(refresh, model::refresh);
        model.caveats().forEach(caveat -> caveats.getChildren().add(new Callout(caveat, Tone.WARNING)));
        Visibility.when(caveats, !model.caveats().isEmpty());
        Controls.fill(alerts, model.alerts(), AlertsView::calloutOf);
        cards.getChildren()
                .addAll(
                        card(Page.LOCKS, model.onLocks()),
                        card(Page.STATE, model.onState()),
                        card(Page.BACKUPS, model.onBackups()),
                        card(Page.INGEST, model.onIngest()));

        Frames.afterNext(() -> sections.getChildren().add(Views.of(model.protection)));
        if (!model.isSandbox()) {
            sections.getChildren().remove(tour);
        }
        onAction(toState, () -> model.goTo(Page.STATE));
        onAction(toLocks, () -> model.goTo(Page.LOCKS));
        onAction(toBackups, () -> model.goTo(Page.BACKUPS));
        onAction(toTable, model::showAccident);
        onAction(toIngest, () -> model.goTo(Page.INGEST));
        stageAccident.setDisable(model.isReadOnly());
        onAction(stageAccident, model::stageAccident);
    }

    private Node card(Page page, ObservableValue<Finding> finding) {
        var caption = Controls.styled(new Label(page.title()), "caption");
        var headline = Controls.styled(new Paragraph(), "headline");
        headline.setGraphic(LevelIcon.following(finding.map(Finding::level)));
        headline.textProperty().bind(finding.map(Finding::headline));
        var explanation = Controls.styled(new Paragraph(), "muted");
        explanation.textProperty().bind(finding.map(Finding::explanation));
        var filler = new Region();
        VBox.setVgrow(filler, Priority.ALWAYS);
        var links = new FlowPane(16, 4);
        // The links are rebuilt only when their titles change, or each reading of the locks would take the focus from
        // them.
        ObservableValue<List<Finding.Link>> offered = finding.map(current -> linksOf(page, current));
        Observe.forLifeOf(
                links, offered.map(all -> all.stream().map(Finding.Link::title).toList()), titles -> {
                    links.getChildren().clear();
                    for (String title : titles) {
                        int index = links.getChildren().size();
                        var link = new Hyperlink(title);
                        link.maxWidthProperty().bind(links.widthProperty());
                        onAction(
                                link,
                                () -> offered.getValue().get(index).action().run());
                        links.getChildren().add(link);
                    }
                });
        var card = Controls.styled(new VBox(caption, headline, explanation, filler, links), "panel");
        card.setPrefWidth(100);
        card.setMinWidth(0);
        HBox.setHgrow(card, Priority.ALWAYS);
        return card;
    }

    private List<Finding.Link> linksOf(Page page, Finding finding) {
        return finding.links().isEmpty()
                ? List.of(new Finding.Link(Messages.of("overview.goTo", page.title()), () -> model.goTo(page)))
                : finding.links();
    }
}
