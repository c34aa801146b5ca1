package dev.steward.ui.connect;

import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.Show;
import dev.steward.ui.control.Watch;
import dev.steward.workbench.Destination;
import javafx.beans.binding.Bindings;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.PasswordField;
import javafx.scene.control.TextField;

final class ConnectView {
    private final ConnectViewModel model;

    @FXML
    private MenuButton saved;

    @FXML
    private TextField profileName;

    @FXML
    private CheckBox production;

    @FXML
    private TextField host;

    @FXML
    private TextField port;

    @FXML
    private CheckBox secure;

    @FXML
    private TextField user;

    @FXML
    private PasswordField password;

    @FXML
    private TextField database;

    @FXML
    private TextField schema;

    @FXML
    private TextField table;

    @FXML
    private CheckBox readOnly;

    @FXML
    private FailurePane failure;

    @FXML
    private Button dismiss;

    @FXML
    private Button connect;

    ConnectView(ConnectViewModel model) {
        this.model = model;
    }

    @FXML
    void initialize() {
        Watch.forLifeOf(saved, model.saved(), all -> {
            saved.getItems().setAll(all.stream().map(this::itemFor).toList());
            Show.when(saved, !all.isEmpty());
        });
        profileName.textProperty().bindBidirectional(model.nameProperty());
        production.selectedProperty().bindBidirectional(model.productionProperty());
        host.textProperty().bindBidirectional(model.hostProperty());
        host.focusedProperty().addListener((property, old, focused) -> {
            if (!focused) {
                model.spreadUri();
            }
        });
        port.textProperty().bindBidirectional(model.portProperty());
        secure.selectedProperty().bindBidirectional(model.secureProperty());
        user.textProperty().bindBidirectional(model.userProperty());
        password.textProperty().bindBidirectional(model.passwordProperty());
        database.textProperty().bindBidirectional(model.databaseProperty());
        schema.textProperty().bindBidirectional(model.schemaProperty());
        table.textProperty().bindBidirectional(model.tableProperty());
        readOnly.selectedProperty().bindBidirectional(model.readOnlyProperty());
        failure.failureProperty().bind(model.attempt().failureProperty());
        dismiss.setOnAction(event -> model.dismiss());
        connect.disableProperty().bind(model.attempt().jobProperty().isNotNull());
        connect.textProperty()
                .bind(Bindings.when(connect.disableProperty())
                        .then("Connecting…")
                        .otherwise("Connect"));
        connect.setOnAction(event -> model.connect());
    }

    private MenuItem itemFor(Destination.Remote profile) {
        var item = new MenuItem(profile.name());
        item.setMnemonicParsing(false);
        item.setOnAction(event -> {
            model.take(profile);
            password.requestFocus();
        });
        return item;
    }
}
