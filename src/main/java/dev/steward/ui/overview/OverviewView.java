package dev.steward.ui.overview;

import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.Paragraph;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.Page;
import java.util.List;
import java.util.stream.IntStream;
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

    @FXML
    void initialize() {
        server.setText(model.server());
        refresh.setOnAction(event -> model.refresh());
        model.caveats().forEach(caveat -> caveats.getChildren().add(new Callout(caveat, Tone.WARNING)));
        Visibility.when(caveats, !model.caveats().isEmpty());
        Controls.fill(alerts, model.alerts(), AlertsView::calloutOf);
        cards.getChildren()
                .addAll(
                        card(Page.LOCKS, model.onLocks()),
                        card(Page.STATE, model.onState()),
                        card(Page.BACKUPS, model.onBackups()),
                        card(Page.INGEST, model.onIngest()));

        sections.getChildren().add(Views.of(model.protection()));
        Visibility.when(tour, model.isSandbox());
        toState.setOnAction(event -> model.goTo(Page.STATE));
        toLocks.setOnAction(event -> model.goTo(Page.LOCKS));
        toBackups.setOnAction(event -> model.goTo(Page.BACKUPS));
        toTable.setOnAction(event -> model.showAccident());
        toIngest.setOnAction(event -> model.goTo(Page.INGEST));
        stageAccident.setDisable(model.isReadOnly());
        stageAccident.setOnAction(event -> model.stageAccident());
    }

    private Node card(Page page, ObservableValue<Finding> finding) {
        var caption = Controls.styled(new Label(page.title()), "caption");
        var headline = new Paragraph();
        headline.setGraphic(LevelIcon.following(finding.map(Finding::level)));
        headline.getStyleClass().add("headline");
        headline.textProperty().bind(finding.map(Finding::headline));
        var explanation = Controls.styled(new Paragraph(), "muted");
        explanation.textProperty().bind(finding.map(Finding::explanation));
        var filler = new Region();
        VBox.setVgrow(filler, Priority.ALWAYS);
        var links = new FlowPane(16, 4);
        // The links are rebuilt only when their titles change, or each reading of the locks would take the focus from
        // them.
        Observe.forLifeOf(
                links,
                finding.map(current ->
                        linksOf(page, current).stream().map(Finding.Link::title).toList()),
                titles -> links.getChildren()
                        .setAll(IntStream.range(0, titles.size())
                                .mapToObj(index -> {
                                    var link = new Hyperlink(titles.get(index));
                                    link.maxWidthProperty().bind(links.widthProperty());
                                    link.setOnAction(event -> linksOf(page, finding.getValue())
                                            .get(index)
                                            .action()
                                            .run());
                                    return link;
                                })
                                .toList()));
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
