package dev.steward.ui.backups;

import dev.steward.backup.BackupResult;
import dev.steward.text.Amounts;
import dev.steward.ui.backups.NewBackupViewModel.Candidate;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.LoadingPane;
import javafx.collections.FXCollections;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;

final class NewBackupView {
    private final NewBackupViewModel model;

    @FXML
    private Label scope;

    @FXML
    private Hyperlink chooseAll;

    @FXML
    private Hyperlink chooseNone;

    @FXML
    private LoadingPane listing;

    @FXML
    private ListView<Candidate> databaseList;

    @FXML
    private TextField targetFolder;

    @FXML
    private Button browse;

    @FXML
    private TextField backupName;

    @FXML
    private FailurePane problem;

    @FXML
    private Button dismiss;

    @FXML
    private Button backUp;

    NewBackupView(NewBackupViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        scope.setText(BackupResult.NOT_HELD);
        chooseAll.setOnAction(event -> model.chooseAll(true));
        chooseNone.setOnAction(event -> model.chooseAll(false));
        listing.follow(model.databases());
        databaseList.itemsProperty().bind(model.databases().valueProperty().map(FXCollections::observableList));
        databaseList.setCellFactory(list -> Cells.inList(NewBackupView::rowOf));
        targetFolder.textProperty().bindBidirectional(model.folderProperty());
        browse.setOnAction(event -> model.chooseFolder());
        backupName.textProperty().bindBidirectional(model.nameProperty());
        problem.failureProperty().bind(model.problemProperty());
        dismiss.setOnAction(event -> model.dismiss());
        backUp.disableProperty().bind(model.databases().valueProperty().isNull());
        backUp.setOnAction(event -> model.backUp());
    }

    private static Node rowOf(Candidate database) {
        var tick = new CheckBox(database.name());
        tick.setMnemonicParsing(false);
        tick.selectedProperty().bindBidirectional(database.chosen());
        tick.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(tick, Priority.ALWAYS);
        var size = new Label(Amounts.count(database.objects(), "object"));
        size.getStyleClass().add("muted");
        var row = new HBox(tick, size);
        row.getStyleClass().add("row");
        return row;
    }
}
