package dev.steward.ui.backups;

import dev.steward.text.Words;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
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

    @Override
    protected void bindControls() {
        for (RepositoryForm.Field field : RepositoryForm.Field.values()) {
            var input = (TextField)
                    form.lookup("#" + field.name().toLowerCase(Locale.ROOT).replace('_', '-'));
            input.textProperty().bindBidirectional(model.form.field(field));
            if (input instanceof PasswordField) {
                input.promptTextProperty()
                        .bind(model.isKept(field).map(kept -> kept ? Messages.of("place.inKeychain") : ""));
            }
            input.setAccessibleText(Words.capitalized(field.name().replace('_', ' ')));
        }
        Visibility.when(s3, model.inS3());
        Visibility.when(sftp, model.overSftp());
        onAction(browseSshKey, () -> model.chooseFile(RepositoryForm.Field.SSH_KEY));
        Observe.forLifeOf(pathStyle, model.form.pathStyleProperty(), pathStyle::setSelected);
        onAction(pathStyle, () -> model.form.choosePathStyle(pathStyle.isSelected()));
        onAction(browse, model::chooseFolder);
        onAction(browseConfig, () -> model.chooseFile(RepositoryForm.Field.CONFIG));
        onAction(browseKey, () -> model.chooseFile(RepositoryForm.Field.KEY_FILE));
        onAction(generateKey, model::generateKey);
        keyAdvice.getChildren().add(new Callout(Messages.of("place.keepCopyOfKey"), Tone.WARNING));
        Visibility.when(keyAdvice, model.hasNewKey());
        bind(failure, model.failure());
        bindBothWays(remember, model.remember);
        bindBothWays(keepSecrets, model.keepSecrets);
        Visibility.text(keychainNote, model.noKeychain());
        keepSecrets
                .disableProperty()
                .bind(remember.selectedProperty()
                        .not()
                        .or(keychainNote.textProperty().isNotEmpty())
                        .and(keepSecrets.selectedProperty().not()));
        onAction(open, model.trying().not(), model::open);
    }
}
