package dev.steward.ui.state;

import dev.steward.meltano.lock.LockStatus;
import dev.steward.meltano.state.StateFlag;
import dev.steward.text.Times;
import dev.steward.ui.control.Badges;
import dev.steward.ui.control.Callout;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.Segments;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.edit.StateActions;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Feature;
import java.util.List;
import java.util.function.BiConsumer;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.VBox;

final class DetailView extends View<DetailViewModel> {
    @FXML
    private LoadingPane reading;

    @FXML
    private Label stateId;

    @FXML
    private Label written;

    @FXML
    private Button edit;

    @FXML
    private MenuButton more;

    @FXML
    private VBox flags;

    @FXML
    private VBox lock;

    @FXML
    private FailurePane problem;

    @FXML
    private TabPane tabs;

    @FXML
    private Tab bookmarks;

    @FXML
    private Tab history;

    @FXML
    private Tab jsonTab;

    @FXML
    private Segments forms;

    @FXML
    private Label formMeaning;

    @FXML
    private LoadingPane layingOut;

    @FXML
    private CodeView json;

    @Override
    protected void bindControls() {
        ObservableValue<OpenedState> opened = model.opened().valueProperty();
        reading.follow(model.opened());
        bind(stateId, opened.map(state -> state.stored().stateId()));
        bind(
                written,
                opened.map(state ->
                        Messages.of("detail.written", Times.exact(state.stored().updatedAt()))));
        bind(
                edit,
                opened.map(OpenedState::problem)
                        .map(unreadable -> Messages.of("detail.repair"))
                        .orElse(Messages.of("detail.edit")));
        onAction(edit, model::edit);
        NotGranted.because(model.denial(Feature.CHANGE_STATE), edit);
        fillMenu();
        bindWarnings(opened);
        bindTabs();
        model.comeIntoView();
    }

    private void fillMenu() {
        more.getItems()
                .addAll(
                        Controls.menuItem(
                                Messages.of("detail.copyId"), () -> Controls.copyToClipboard(stateId.getText())),
                        Controls.menuItem(Messages.of("detail.saveToFile"), model::saveToFile),
                        Controls.menuItem(Messages.of("detail.exportBothHalves"), model::export),
                        new SeparatorMenuItem(),
                        action(Messages.of("detail.replaceFromFile"), StateActions::setFromFile),
                        action(Messages.of("detail.mergeJsonIntoIt"), StateActions::mergeText),
                        action(Messages.of("detail.mergeFileIntoIt"), StateActions::mergeFile),
                        new SeparatorMenuItem(),
                        action(Messages.of("detail.copyToAnotherId"), StateActions::copy),
                        action(Messages.of("detail.moveToAnotherId"), Feature.CLEAR_STATE, StateActions::move),
                        action(Messages.of("detail.mergeIntoAnotherId"), StateActions::mergeInto),
                        new SeparatorMenuItem(),
                        action(
                                Messages.of("detail.clear"),
                                Feature.CLEAR_STATE,
                                (actions, id) -> actions.clear(List.of(id))));
    }

    private void bindWarnings(ObservableValue<OpenedState> opened) {
        // An unreadable state has a more exact message of its own.
        Controls.fill(
                flags,
                model.flags()
                        .map(all -> all.stream()
                                .filter(flag -> flag != StateFlag.UNREADABLE)
                                .toList()),
                flag -> new Callout(flag.meaning(), Badges.toneOf(flag)));
        Visibility.when(lock, model.lock().map(LockStatus.BLOCKING::equals));
        Visibility.onceNeeded(
                lock,
                lock.visibleProperty(),
                () -> new Callout(Messages.of("detail.lockBlocksEveryWrite"), Tone.DANGER));
        bind(problem, opened.map(state -> state.problem() != null ? state.problem() : state.historyFailure()));
    }

    private void bindTabs() {
        bookmarks.setContent(Views.of(model.bookmarks));
        Visibility.onceSelected(jsonTab);
        Observe.once(tabs, history.selectedProperty(), () -> history.setContent(Views.of(model.history)));
        Controls.bindTabs(tabs, List.of(DetailViewModel.Tab.values()), model.tabProperty());
        forms.offer(List.of(DetailViewModel.Form.values()), DetailViewModel.Form::title, model.formProperty());
        bind(formMeaning, model.formProperty().map(DetailViewModel.Form::meaning));
        layingOut.follow(model.json());
        bind(json, model.json().valueProperty());
    }

    private MenuItem action(String title, BiConsumer<StateActions, String> action) {
        return action(title, Feature.CHANGE_STATE, action);
    }

    private MenuItem action(String title, Feature needed, BiConsumer<StateActions, String> action) {
        MenuItem item = Controls.menuItem(title, () -> model.act(action));
        NotGranted.because(model.denial(needed), item);
        return item;
    }
}
