package dev.steward.ui.backups;

import dev.steward.text.Words;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import java.util.List;
import java.util.Locale;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.PasswordField;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

final class RepositoryView extends View<RepositoryViewModel> {
    @FXML
    private VBox form;

    @FXML
    private VBox s3;

    @FXML
    private HBox sftp;

    @FXML
    private Button browseSshKey;

    @FXML
    private Button browse;

    @FXML
    private Button browseConfig;

    @FXML
    private Button browseKey;

    @FXML
    private Button generateKey;

    @FXML
    private CheckBox pathStyle;

    @FXML
    private VBox keyAdvice;

    @FXML
    private FailurePane failure;

    @FXML
    private CheckBox remember;

    @FXML
    private CheckBox keepSecrets;

    @FXML
    private Label keychainNote;

    @FXML
    private Button open;

    @FXML
    void initialize() {
        for (RepositoryForm.Field field : RepositoryForm.Field.values()) {
            var input = (TextField)
                    form.lookup("#" + field.name().toLowerCase(Locale.ROOT).replace('_', '-'));
            input.textProperty().bindBidirectional(model.form().field(field));
            if (input instanceof PasswordField) {
                input.promptTextProperty()
                        .bind(model.isKept(field).map(kept -> kept ? Messages.of("place.inKeychain") : ""));
            }
            input.setAccessibleText(Words.capitalized(field.name().replace('_', ' ')));
        }
        Visibility.when(s3, model.inS3());
        Visibility.when(sftp, model.overSftp());
        browseSshKey.setOnAction(event -> model.chooseFile(RepositoryForm.Field.SSH_KEY));
        Observe.forLifeOf(pathStyle, model.form().pathStyleProperty(), pathStyle::setSelected);
        pathStyle.setOnAction(event -> model.form().choosePathStyle(pathStyle.isSelected()));
        browse.setOnAction(event -> model.chooseFolder());
        browseConfig.setOnAction(event -> model.chooseFile(RepositoryForm.Field.CONFIG));
        browseKey.setOnAction(event -> model.chooseFile(RepositoryForm.Field.KEY_FILE));
        generateKey.setOnAction(event -> model.generateKey());
        Controls.fill(
                keyAdvice,
                model.hasNewKey().map(made -> made ? List.of(Messages.of("place.keepCopyOfKey")) : null),
                advice -> new Callout(advice, Tone.WARNING));
        failure.failureProperty().bind(model.failure());
        remember.selectedProperty().bindBidirectional(model.rememberProperty());
        keepSecrets.selectedProperty().bindBidirectional(model.keepSecretsProperty());
        Visibility.text(keychainNote, model.noKeychain());
        keepSecrets
                .disableProperty()
                .bind(remember.selectedProperty()
                        .not()
                        .or(keychainNote.textProperty().isNotEmpty())
                        .and(keepSecrets.selectedProperty().not()));
        open.disableProperty().bind(model.trying());
        open.setOnAction(event -> model.open());
    }
}
