package dev.steward.ui.ingest;

import static java.util.stream.Collectors.joining;

import dev.steward.ingest.access.AccountPurpose;
import dev.steward.ingest.access.ToolForm;
import dev.steward.ingest.table.CdcTable;
import dev.steward.journal.Note;
import dev.steward.text.Words;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Field;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.Segments;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.ingest.AccountViewModel.Input;
import dev.steward.ui.model.Messages;
import java.util.List;
import java.util.function.Function;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TextField;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

final class AccountView extends View<AccountViewModel> {
    private static final int ANSWERS_IN_A_ROW = 3;

    @FXML
    private Segments purposes;

    @FXML
    private TextField user;

    @FXML
    private TextField role;

    @FXML
    private TextField databases;

    @FXML
    private MenuButton addDatabase;

    @FXML
    private TextField hosts;

    @FXML
    private TextField password;

    @FXML
    private Button copyPassword;

    @FXML
    private Button newPassword;

    @FXML
    private CheckBox nested;

    @FXML
    private CheckBox engines;

    @FXML
    private Button runScript;

    @FXML
    private Button checkUser;

    @FXML
    private CodeView script;

    @FXML
    private VBox mistake;

    @FXML
    private VBox toolCard;

    @FXML
    private Segments modes;

    @FXML
    private GridPane answers;

    @FXML
    private Label reminders;

    @Override
    protected void bindControls() {
        purposes.offer(
                List.of(AccountPurpose.Purpose.values()), AccountPurpose.Purpose::title, model.purposeProperty());
        for (Input input : Input.values()) {
            TextField field = switch (input) {
                case USER -> user;
                case ROLE -> role;
                case DATABASES -> databases;
                case HOSTS -> hosts;
                case PASSWORD -> password;
            };
            bindBothWays(field, model.input(input));
            field.setAccessibleText(Words.capitalized(input.name()));
        }
        Function<String, MenuItem> adding = name -> Controls.menuItem(name, () -> model.addDatabase(name));
        Observe.forLifeOf(
                addDatabase,
                model.databases().map(names -> names.stream().map(adding).toList()),
                addDatabase.getItems()::setAll);
        onAction(copyPassword, () -> Controls.copyToClipboard(password.getText()));
        onAction(newPassword, model::newPassword);
        bindBothWays(nested, model.nested);
        bindBothWays(engines, model.engines);

        bind(script, model.script());
        Visibility.when(script, model.mistakeProperty().isNull());
        Controls.hold(mistake, model.mistakeProperty(), failure -> Callout.of(Note.warning(failure)));
        onAction(runScript, model.mistakeProperty().isNull(), model::run);
        onAction(checkUser, model.mistakeProperty().isNull(), model::checkUser);

        ObservableValue<ToolForm> form = model.toolForm();
        Visibility.whenPresent(toolCard, form);
        modes.offer(List.of(CdcTable.Mode.values()), mode -> Words.capitalized(mode.word()), model.mode);
        Observe.forLifeOf(answers, form.map(ToolForm::answers).orElse(List.of()), this::showAnswers);
        bind(
                reminders,
                form.map(shown -> shown.reminders().stream().map(Note::text).collect(joining(" "))));
    }

    private void showAnswers(List<ToolForm.Answer> all) {
        answers.getChildren().clear();
        for (int index = 0; index < all.size(); index++) {
            ToolForm.Answer answer = all.get(index);
            var value = Controls.styled(new Hyperlink(answer.value()), "mono", "answer");
            value.setGraphic(new Icon(Feather.COPY));
            value.setTooltip(Tooltips.of(Messages.of("account.copy", answer.value())));
            value.setOnAction(event -> Controls.copyToClipboard(answer.value()));

            var field = new Field();
            field.setCaption(answer.label());
            field.getChildren().addAll(value, Controls.line(answer.hint(), "small-print"));
            answers.add(field, index % ANSWERS_IN_A_ROW, index / ANSWERS_IN_A_ROW);
        }
    }
}
