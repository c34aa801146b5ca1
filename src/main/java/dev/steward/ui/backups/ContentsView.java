package dev.steward.ui.backups;

import dev.steward.restore.Presence;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Choices;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.SearchField;
import dev.steward.ui.control.Tips;
import dev.steward.ui.control.Tone;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

final class ContentsView {
    private final ContentsViewModel model;

    @FXML
    private LoadingPane opening;

    @FXML
    private SearchField objectFilter;

    @FXML
    private FailurePane comparisonFailure;

    @FXML
    private TableView<ObjectRow> objectTable;

    @FXML
    private TableColumn<ObjectRow, ObjectRow> nameColumn;

    @FXML
    private TableColumn<ObjectRow, ObjectRow> presenceColumn;

    @FXML
    private LoadingPane reading;

    @FXML
    private Label name;

    @FXML
    private Label facts;

    @FXML
    private Button restore;

    @FXML
    private CodeView statement;

    ContentsView(ContentsViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        opening.follow(model.backup());
        objectFilter.textProperty().bindBidirectional(model.filterProperty());
        comparisonFailure.failureProperty().bind(model.comparisonFailure());
        Cells.node(nameColumn, ContentsView::labelOf);
        Cells.node(presenceColumn, row -> badgeOf(row.presence()));
        Choices.bind(objectTable, model.objects());

        ObservableValue<ObjectRow> selected = model.objects().selectedProperty();
        reading.follow(model.statement());
        name.textProperty().bind(selected.map(row -> row.name().toString()));
        facts.textProperty().bind(selected.map(row -> row.entry().engine()));
        statement.textProperty().bind(model.statement().valueProperty());
        restore.disableProperty()
                .bind(selected.map(row -> row.presence() == Presence.IDENTICAL).orElse(true));
        restore.setOnAction(event -> model.restoreSelected());
    }

    private static Node labelOf(ObjectRow row) {
        Ikon icon = switch (row.entry().kind()) {
            case TABLE, DATABASE -> Feather.GRID;
            case DICTIONARY -> Feather.BOOK;
            case VIEW, LIVE_VIEW, WINDOW_VIEW -> Feather.EYE;
            case MATERIALIZED_VIEW -> Feather.ZAP;
        };
        var label = new Label(row.name().toString(), new FontIcon(icon));
        label.getStyleClass().add("object-name");
        Tips.whenClipped(label);
        return label;
    }

    private static @Nullable Node badgeOf(@Nullable Presence presence) {
        return presence == null
                ? null
                : switch (presence) {
                    case MISSING -> new Badge("Missing", Feather.X_CIRCLE, Tone.DANGER);
                    case DIFFERENT -> new Badge("Different", Feather.ALERT_TRIANGLE, Tone.WARNING);
                    case IDENTICAL -> new Badge("Same", Feather.CHECK, Tone.NEUTRAL);
                };
    }
}
