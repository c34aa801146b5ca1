package dev.steward.ui.schedule;

import dev.steward.protect.schedule.InstallPlan;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.Paragraph;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

final class InstallView extends View<InstallViewModel> {
    @FXML
    private LoadingPane checking;

    @FXML
    private Hyperlink copy;

    @FXML
    private VBox checks;

    @FXML
    private Label entryCaption;

    @FXML
    private Paragraph entry;

    @FXML
    private Paragraph limit;

    @FXML
    private Button uninstall;

    @FXML
    private Button checkAgain;

    @FXML
    private Button install;

    @Override
    protected void bindControls() {
        ObservableValue<InstallViewModel.@Nullable Review> review = model.review.valueProperty();
        ObservableValue<InstallPlan> plan = review.map(InstallViewModel.Review::plan);
        checking.follow(model.review);
        Controls.fill(
                checks,
                plan.map(InstallPlan::checks),
                check -> check.failure() == null
                        ? new Callout(check.note().text(), Tone.SUCCESS)
                        : Callout.of(check.note()));
        Visibility.when(checks.getParent(), checks.visibleProperty());
        onAction(copy, model::copy);
        bind(
                entryCaption,
                plan.map(shown ->
                        Messages.of("install.entryIn", shown.scheduler().name())));
        bind(entry, plan.map(shown -> shown.scheduler().entry().strip()));
        bind(limit, plan.map(shown -> shown.scheduler().limit()));
        Visibility.when(uninstall, review.map(shown -> shown.installation().isInstalled()));
        onAction(uninstall, model::uninstall);
        Visibility.when(
                checkAgain, plan.map(shown -> shown.checks().stream().anyMatch(check -> check.failure() != null)));
        onAction(checkAgain, model.review::retry);
        bind(install, review.map(InstallView::verbOf).orElse(Messages.of("install.install")));

        install.defaultButtonProperty()
                .bind(plan.map(shown -> shown.refusal().isEmpty()).orElse(false));
        onAction(install, model.review.loaded(), model::install);
    }

    private static String verbOf(InstallViewModel.Review review) {
        return review.plan().refusal().isPresent()
                ? Messages.of("install.installAnyway")
                : review.installation().isInstalled()
                        ? Messages.of("install.installAgain")
                        : Messages.of("install.install");
    }
}
