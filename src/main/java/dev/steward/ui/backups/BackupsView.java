package dev.steward.ui.backups;

import dev.steward.archive.BackupSummary;
import dev.steward.text.Times;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Choices;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.Tips;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Views;
import java.time.Instant;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

final class BackupsView {
    private final BackupsViewModel model;

    @FXML
    private Label folder;

    @FXML
    private Button chooseFolder;

    @FXML
    private Button refresh;

    @FXML
    private Button newBackup;

    @FXML
    private LoadingPane listing;

    @FXML
    private ListView<BackupSummary> backupList;

    @FXML
    private StackPane contents;

    BackupsView(BackupsViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        folder.textProperty().bind(model.location());
        Tips.whenClipped(folder);
        chooseFolder.setOnAction(event -> model.chooseFolder());
        refresh.setOnAction(event -> model.refresh());
        newBackup.setOnAction(event -> model.newBackup());
        listing.follow(model.all());
        backupList.setCellFactory(list -> Cells.inList(this::cardOf));
        Choices.bind(backupList, model.backups());
        contents.getChildren().add(Views.of(model.contents()));
    }

    private Node cardOf(BackupSummary backup) {
        var name = new Label(backup.name());
        name.getStyleClass().add("strong");
        var facts = new Label(backup.holds());
        facts.getStyleClass().add("muted");
        Instant started = backup.startedAt();
        if (started != null) {
            facts.setText(Times.relative(started, model.clock().instant()) + " · " + backup.holds());
            facts.setTooltip(Tips.of(Times.exact(started) + ", from " + backup.host()));
        }
        Badge state = backup.isComplete()
                ? new Badge("Complete", Feather.CHECK, Tone.SUCCESS)
                : new Badge(backup.state().replace('_', ' '), Feather.ALERT_TRIANGLE, Tone.WARNING);
        var card = new VBox(name, facts, state);
        card.getStyleClass().add("backup-card");
        return card;
    }
}
