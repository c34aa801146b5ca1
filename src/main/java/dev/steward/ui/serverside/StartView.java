package dev.steward.ui.serverside;

import dev.steward.text.Words;
import dev.steward.ui.control.Field;
import dev.steward.ui.control.Focus;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import java.util.Locale;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

final class StartView extends View<StartViewModel> {
    @FXML
    private VBox form;

    @FXML
    private Label title;

    @FXML
    private Field whatField;

    @FXML
    private Field baseField;

    @FXML
    private Field excludedField;

    @FXML
    private HBox naming;

    @FXML
    private HBox keys;

    @FXML
    private CheckBox replace;

    @FXML
    private Button browseBackup;

    @FXML
    private Button review;

    @Override
    protected void bindControls() {
        title.setText(model.restore ? Messages.of("start.restoreOnServer") : Messages.of("start.backUpOnServer"));
        whatField.setCaption(
                model.restore ? Messages.of("start.oneTableOrOne") : Messages.of("start.databasesAndTablesAll"));
        for (StartViewModel.Field field : StartViewModel.Field.values()) {
            TextField input = inputOf(field);
            input.textProperty().bindBidirectional(model.field(field));
            input.setAccessibleText(Words.capitalized(field.name().replace('_', ' ')));
        }
        Visibility.when(baseField, !model.restore);
        Visibility.when(excludedField, !model.restore);
        Visibility.when(naming, model.restore);
        Visibility.when(keys, model.inS3());
        bindBothWays(replace, model.replace);
        Focus.follow(form, model.focus, this::inputOf);
        Visibility.when(browseBackup, model.restore);
        onAction(browseBackup, model::browse);
        onAction(review, model::review);
    }

    private TextField inputOf(StartViewModel.Field field) {
        return (TextField)
                form.lookup("#" + field.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }
}
