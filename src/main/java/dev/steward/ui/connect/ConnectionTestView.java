package dev.steward.ui.connect;

import dev.steward.text.Words;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.Paragraph;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.ConnectionTest;
import javafx.fxml.FXML;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;

final class ConnectionTestView extends View<ConnectionTestViewModel> {
    @FXML
    private Label title;

    @FXML
    private Label subject;

    @FXML
    private GridPane steps;

    @FXML
    private GridPane features;

    @FXML
    private FailurePane failure;

    @FXML
    private Button again;

    @Override
    protected void bindControls() {
        subject.setText(model.subject());
        failure.offer(model::offers);
        bind(failure, model.report().map(ConnectionTest.Report::failure));
        onAction(again, model.isRunning().not(), model::run);
        Observe.forLifeOf(steps, model.report(), report -> draw());
        Observe.forLifeOf(steps, again.disableProperty(), running -> draw());
    }

    private void draw() {
        ConnectionTest.Report report = model.report().getValue();
        boolean running = again.isDisable();
        title.setText(
                running
                        ? Messages.of("connectionTest.testingConnection")
                        : report.failure() == null
                                ? Messages.of("connectionTest.connectionWorks")
                                : Messages.of("connectionTest.connectionDoesNotWork"));
        steps.getChildren().clear();
        for (ConnectionTest.Step step : model.steps()) {
            int row = model.steps().indexOf(step);
            if (row < report.checks().size()) {
                ConnectionTest.Check check = report.checks().get(row);
                // The failure has a box of its own, with the remedy.
                steps.addRow(
                        row,
                        iconOf(check.outcome()),
                        words(step.title(), "strong"),
                        check.outcome() == ConnectionTest.Outcome.FAILED
                                ? words(Messages.of("connectionTest.failed"), "")
                                : words(check.words(), ""));
            } else if (running && row == report.checks().size()) {
                steps.addRow(
                        row,
                        icon(Feather.LOADER, Tone.ACCENT, Messages.of("connectionTest.running")),
                        words(step.title(), "strong"),
                        words(model.whileRunning(step), "muted"));
            } else {
                steps.addRow(
                        row,
                        icon(Feather.CIRCLE, Tone.NEUTRAL, Messages.of("connectionTest.notReached")),
                        words(step.title(), "muted"),
                        words(running ? "" : Messages.of("connectionTest.notReachedTitle"), "muted"));
            }
        }
        features.getChildren().clear();
        report.obstacles().forEach((feature, obstacle) -> {
            var name = new Label(
                    Words.capitalized(feature.verb()),
                    obstacle.isEmpty()
                            ? icon(Feather.CHECK, Tone.SUCCESS, Messages.of("connectionTest.allowed"))
                            : icon(Feather.SLASH, Tone.WARNING, Messages.of("connectionTest.notAllowed")));
            var entry = new VBox(name);
            if (!obstacle.isEmpty()) {
                entry.getChildren().add(words(obstacle, "obstacle"));
            }
            int place = features.getChildren().size();
            features.add(entry, place % 2, place / 2);
        });
    }

    private static Node iconOf(ConnectionTest.Outcome outcome) {
        return switch (outcome) {
            case PASSED -> icon(Feather.CHECK_CIRCLE, Tone.SUCCESS, Messages.of("connectionTest.passed"));
            case WARNING -> icon(Feather.ALERT_TRIANGLE, Tone.WARNING, Messages.of("connectionTest.warning"));
            case FAILED -> icon(Feather.X_CIRCLE, Tone.DANGER, Messages.of("common.failed"));
            case SKIPPED -> icon(Feather.MINUS_CIRCLE, Tone.NEUTRAL, Messages.of("connectionTest.skipped"));
        };
    }

    private static Node icon(Ikon shape, Tone tone, String meaning) {
        Icon icon = new Icon(shape, tone);
        icon.setAccessibleText(meaning);
        GridPane.setValignment(icon, VPos.TOP);
        return icon;
    }

    private static Node words(String text, String style) {
        Paragraph label = Controls.styled(new Paragraph(text), style);
        GridPane.setValignment(label, VPos.TOP);
        return label;
    }
}
