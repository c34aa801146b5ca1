package dev.steward.ui.ingest;

import static java.util.stream.Collectors.joining;

import dev.steward.ingest.access.UserCheck;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Field;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

final class UserCheckView extends View<UserCheckViewModel> {
    @FXML
    private Label title;

    @FXML
    private LoadingPane checking;

    @FXML
    private VBox verdict;

    @FXML
    private VBox notes;

    @FXML
    private Field mending;

    @FXML
    private CodeView statements;

    @FXML
    private Button again;

    @Override
    protected void bindControls() {
        title.setText(model.title);
        checking.follow(model.check);
        ObservableValue<UserCheck> check = model.check.valueProperty();
        Controls.hold(
                verdict,
                check,
                found -> new Callout(
                        Stream.concat(Stream.of(found.verdict()), found.faults().stream())
                                .collect(joining("\n")),
                        found.isFit() ? Tone.SUCCESS : Tone.DANGER));
        Controls.fill(notes, check.map(UserCheck::notes), Callout::of);
        bind(statements, check.map(UserCheck::script).orElse(""));
        Visibility.when(mending, statements.textProperty().isNotEmpty());
        onAction(again, model.check::retry);
    }
}
