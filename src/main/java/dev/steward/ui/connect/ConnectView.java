package dev.steward.ui.connect;

import dev.steward.profile.Colour;
import dev.steward.profile.LoginSecret;
import dev.steward.text.Words;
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
    private TextField profileName,
            port,
            user,
            password,
            database,
            schema,
            table,
            tlsCa,
            tlsName,
            tlsCert,
            tlsKey,
            tlsPassphrase,
            sshPort,
            sshUser,
            sshKey,
            sshSecret;
    @FXML
    private PasteField host, sshHost;
    @FXML
    private CheckBox production, readOnly, secure, useTls, verify, certificateLogin, tunnel, keepSecrets;
    @FXML
    private Button browseCa, browseCert, browseTlsKey, browseSshKey;

    @FXML
    private Label remark;

    @FXML
    private Label keychainNote;

    @FXML
    private Label activity;

    @FXML
    private FailurePane failure;

    @FXML
    private Button test, save, connect;

    @FXML
    void initialize() {
        bindProfiles();
        bindFields();
        bindColours();
        bindSections();
        failure.offer(model::offers);
        failure.failureProperty().bind(model.attempt().failureProperty());
        Visibility.text(activity, model.attempt().jobProperty().flatMap(JobItem::messageProperty));
        Tooltips.whenClipped(activity);
        Stream.of(test, save, connect)
                .forEach(button -> button.disableProperty().bind(model.busy()));
        test.setOnAction(event -> model.test());
        save.setOnAction(event -> model.save());
        connect.setOnAction(event -> model.connect());
    }

    private void bindProfiles() {
        saved.setCellFactory(list -> Cells.inList(Swatch::beside));
        RowBindings.bind(saved, model.profiles());
        saved.setOnMouseClicked(click -> {
            if (click.getClickCount() == 2 && !connect.isDisabled()) {
                model.connect();
            }
        });
        newProfile.setOnAction(event -> model.startNew());
        Stream.of(duplicate, forget)
                .forEach(button -> button.disableProperty()
                        .bind(model.profiles().selectedProperty().isNull()));
        duplicate.setOnAction(event -> model.duplicate());
        forget.setOnAction(event -> model.forget());
    }

    private void bindFields() {
        // In the order of the form's own fields.
        List<TextField> inputs = List.of(
                profileName,
                host,
                port,
                user,
                password,
                database,
                schema,
                table,
                tlsCa,
                tlsName,
                tlsCert,
                tlsKey,
                tlsPassphrase,
                sshHost,
                sshPort,
                sshUser,
                sshKey,
                sshSecret);
        List<ConnectionForm.Text> fields = List.of(ConnectionForm.Text.values());
        fields.forEach(field -> inputs.get(fields.indexOf(field))
                .textProperty()
                .bindBidirectional(model.form().text(field)));
        Map.of(
                        production,
                        ConnectionForm.Switch.PRODUCTION,
                        readOnly,
                        ConnectionForm.Switch.READ_ONLY,
                        secure,
                        ConnectionForm.Switch.SECURE,
                        useTls,
                        ConnectionForm.Switch.SECURE,
                        verify,
                        ConnectionForm.Switch.VERIFY,
                        certificateLogin,
                        ConnectionForm.Switch.CERTIFICATE_LOGIN,
                        tunnel,
                        ConnectionForm.Switch.TUNNEL,
                        keepSecrets,
                        ConnectionForm.Switch.KEEP_SECRETS)
                .forEach((box, flag) ->
                        box.selectedProperty().bindBidirectional(model.form().flag(flag)));
        for (PasteField field : List.of(host, sshHost)) {
            field.afterPaste(model::splitHostFields);
            field.focusedProperty().addListener((property, old, focused) -> {
                if (!focused) {
                    model.splitHostFields();
                }
            });
        }
        for (LoginSecret secret : LoginSecret.values()) {
            inputs.get(fields.indexOf(ConnectionForm.fieldOf(secret)))
                    .promptTextProperty()
                    .bind(model.form().isKept(secret).map(kept -> kept ? Messages.of("connect.inKeychain") : ""));
        }
        Focus.follow(sheet, model.focus(), field -> {
            sections.getSelectionModel()
                    .select(
                            field.name().startsWith("SSH_")
                                    ? sshTab
                                    : field.name().startsWith("TLS_") ? tlsTab : serverTab);
            sections.applyCss();
            return inputs.get(fields.indexOf(field));
        });
        Visibility.text(remark, model.form().remark());
        browseCa.setOnAction(
                event -> model.chooseFile(ConnectionForm.Text.TLS_CA, Messages.of("connect.caCertificate")));
        browseCert.setOnAction(
                event -> model.chooseFile(ConnectionForm.Text.TLS_CERT, Messages.of("connect.clientCertificateTitle")));
        browseTlsKey.setOnAction(
                event -> model.chooseFile(ConnectionForm.Text.TLS_KEY, Messages.of("connect.clientCertificateKey")));
        browseSshKey.setOnAction(
                event -> model.chooseFile(ConnectionForm.Text.SSH_KEY, Messages.of("connect.privateSshKeyTitle")));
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
            button.setTooltip(Tooltips.of(name));
            colours.getChildren()
                    .add(Controls.choice(
                            button,
                            group,
                            colour,
                            model.form().colourProperty(),
                            model.form().colourProperty()::set));
        }
    }
}
