package dev.steward.ui.connect;

import dev.steward.profile.Colour;
import dev.steward.profile.LoginSecret;
import dev.steward.text.Words;
import dev.steward.ui.connect.ConnectionForm.Switch;
import dev.steward.ui.connect.ConnectionForm.Text;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.Field;
import dev.steward.ui.control.Focus;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Destination;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.ToggleGroup;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

final class ConnectView extends View<ConnectViewModel> {
    @FXML
    private VBox sheet;

    @FXML
    private ListView<Destination.Remote> saved;

    @FXML
    private Button newProfile;

    @FXML
    private Button duplicate;

    @FXML
    private Button forget;

    @FXML
    private HBox colours;

    @FXML
    private TabPane sections;

    @FXML
    private Tab serverTab;

    @FXML
    private Tab tlsTab;

    @FXML
    private Tab sshTab;

    @FXML
    private VBox tlsFields;

    @FXML
    private VBox sshFields;

    @FXML
    private Field sshSecretField;

    @FXML
    private TextField profileName;

    @FXML
    private TextField port;

    @FXML
    private TextField user;

    @FXML
    private TextField password;

    @FXML
    private TextField database;

    @FXML
    private TextField schema;

    @FXML
    private TextField table;

    @FXML
    private TextField tlsCa;

    @FXML
    private TextField tlsName;

    @FXML
    private TextField tlsCert;

    @FXML
    private TextField tlsKey;

    @FXML
    private TextField tlsPassphrase;

    @FXML
    private TextField sshPort;

    @FXML
    private TextField sshUser;

    @FXML
    private TextField sshKey;

    @FXML
    private TextField sshSecret;

    @FXML
    private PasteField host;

    @FXML
    private PasteField sshHost;

    @FXML
    private CheckBox production;

    @FXML
    private CheckBox readOnly;

    @FXML
    private CheckBox secure;

    @FXML
    private CheckBox useTls;

    @FXML
    private CheckBox verify;

    @FXML
    private CheckBox certificateLogin;

    @FXML
    private CheckBox tunnel;

    @FXML
    private CheckBox keepSecrets;

    @FXML
    private Button browseCa;

    @FXML
    private Button browseCert;

    @FXML
    private Button browseTlsKey;

    @FXML
    private Button browseSshKey;

    @FXML
    private Label remark;

    @FXML
    private Label keychainNote;

    @FXML
    private Label activity;

    @FXML
    private FailurePane failure;

    @FXML
    private Button test;

    @FXML
    private Button save;

    @FXML
    private Button connect;

    @Override
    protected void bindControls() {
        bindProfiles();
        bindFields();
        bindColours();
        bindSections();
        failure.offer(model::offers);
        bind(failure, model.attempt().failureProperty());
        Visibility.text(activity, model.attempt().jobProperty().flatMap(JobItem::messageProperty));
        Tooltips.whenClipped(activity);
        onAction(test, model.busy().not(), model::test);
        onAction(save, model.busy().not(), model::save);
        onAction(connect, model.busy().not(), model::connect);
    }

    private void bindProfiles() {
        saved.setCellFactory(list -> Cells.inList(Swatch::beside));
        RowBindings.bind(saved, model.profiles());
        saved.setOnMouseClicked(click -> {
            if (click.getClickCount() == 2 && !connect.isDisabled()) {
                model.connect();
            }
        });
        onAction(newProfile, model::startNew);
        onAction(duplicate, model.profiles().anySelected(), model::duplicate);
        onAction(forget, model.profiles().anySelected(), model::forget);
    }

    private void bindFields() {
        ConnectionForm form = model.form();
        Stream.of(Text.values()).forEach(field -> bindBothWays(inputOf(field), form.text(field)));
        bindBothWays(production, form.flag(Switch.PRODUCTION));
        bindBothWays(readOnly, form.flag(Switch.READ_ONLY));
        bindBothWays(secure, form.flag(Switch.SECURE));
        bindBothWays(useTls, form.flag(Switch.SECURE));
        bindBothWays(verify, form.flag(Switch.VERIFY));
        bindBothWays(certificateLogin, form.flag(Switch.CERTIFICATE_LOGIN));
        bindBothWays(tunnel, form.flag(Switch.TUNNEL));
        bindBothWays(keepSecrets, form.flag(Switch.KEEP_SECRETS));
        for (PasteField field : List.of(host, sshHost)) {
            field.afterPaste(model::splitHostFields);
            field.focusedProperty().addListener((property, old, focused) -> {
                if (!focused) {
                    model.splitHostFields();
                }
            });
        }
        for (LoginSecret secret : LoginSecret.values()) {
            inputOf(ConnectionForm.fieldOf(secret))
                    .promptTextProperty()
                    .bind(model.form().isKept(secret).map(kept -> kept ? Messages.of("connect.inKeychain") : ""));
        }
        Focus.follow(sheet, model.focus, field -> {
            String name = field.name();
            Tab section = name.startsWith("SSH_") ? sshTab : name.startsWith("TLS_") ? tlsTab : serverTab;
            sections.getSelectionModel().select(section);
            sections.applyCss();
            return inputOf(field);
        });
        Visibility.text(remark, model.form().remark());
        onAction(browseCa, () -> model.chooseFile(Text.TLS_CA, Messages.of("connect.caCertificate")));
        onAction(browseCert, () -> model.chooseFile(Text.TLS_CERT, Messages.of("connect.clientCertificateTitle")));
        onAction(browseTlsKey, () -> model.chooseFile(Text.TLS_KEY, Messages.of("connect.clientCertificateKey")));
        onAction(browseSshKey, () -> model.chooseFile(Text.SSH_KEY, Messages.of("connect.privateSshKeyTitle")));
    }

    private TextField inputOf(Text field) {
        return switch (field) {
            case NAME -> profileName;
            case HOST -> host;
            case PORT -> port;
            case USER -> user;
            case PASSWORD -> password;
            case DATABASE -> database;
            case SCHEMA -> schema;
            case TABLE -> table;
            case TLS_CA -> tlsCa;
            case TLS_NAME -> tlsName;
            case TLS_CERT -> tlsCert;
            case TLS_KEY -> tlsKey;
            case TLS_PASSPHRASE -> tlsPassphrase;
            case SSH_HOST -> sshHost;
            case SSH_PORT -> sshPort;
            case SSH_USER -> sshUser;
            case SSH_KEY -> sshKey;
            case SSH_SECRET -> sshSecret;
        };
    }

    private void bindSections() {
        Stream.of(tlsTab, sshTab).forEach(Visibility::onceSelected);
        tlsFields.disableProperty().bind(useTls.selectedProperty().not());
        Stream.of(tlsCa, browseCa)
                .forEach(control ->
                        control.disableProperty().bind(verify.selectedProperty().not()));
        password.disableProperty().bind(useTls.selectedProperty().and(certificateLogin.selectedProperty()));
        sshFields.disableProperty().bind(tunnel.selectedProperty().not());
        Observe.forLifeOf(
                sheet,
                sshKey.textProperty(),
                key -> sshSecretField.setCaption(
                        key.isBlank() ? Messages.of("connect.password") : Messages.of("connect.keyPassphrase")));
        Map.of(tlsTab, useTls, sshTab, tunnel)
                .forEach((tab, on) -> tab.graphicProperty()
                        .bind(on.selectedProperty().map(used -> used ? new Icon(Feather.CHECK, Tone.SUCCESS) : null)));
        // The user can always remove the tick, even without a keychain.
        keepSecrets
                .disableProperty()
                .bind(keychainNote
                        .textProperty()
                        .isNotEmpty()
                        .and(keepSecrets.selectedProperty().not()));
        Visibility.text(keychainNote, model.noKeychain());
        Tooltips.whenClipped(keychainNote);
    }

    private void bindColours() {
        var group = new ToggleGroup();
        for (Colour colour : Colour.values()) {
            var button = new ToggleButton("", new Swatch(colour));
            String name = colour == Colour.NONE ? Messages.of("connect.noColour") : Words.capitalized(colour.word());
            button.setId("colour-" + colour.word());
            button.setAccessibleText(name);
            Tooltips.onHover(button, name);
            colours.getChildren().add(Controls.choice(button, group, colour, model.form().colour));
        }
    }
}
