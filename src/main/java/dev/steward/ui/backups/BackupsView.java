package dev.steward.ui.backups;

import dev.steward.archive.BackupInfo;
import dev.steward.backup.repository.SavedRepositories.Named;
import dev.steward.text.Times;
import dev.steward.text.Words;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.ContextMenus;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.LoadingPane;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.Observe;
import dev.steward.ui.control.RowBindings;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Views;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.Ticker;
import dev.steward.ui.schedule.SchedulesViewModel;
import dev.steward.workbench.Feature;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.value.ObservableValue;
import javafx.collections.ObservableList;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.ToggleGroup;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

final class BackupsView extends View<BackupsViewModel> {
    private static final int LONGEST_NAME_BESIDE_BADGE = 24;

    @FXML
    private Label tally;

    @FXML
    private MenuButton repository;

    @FXML
    private MenuItem add;

    @FXML
    private MenuItem chooseFolder;

    @FXML
    private MenuItem chooseTarball;

    @FXML
    private MenuItem edit;

    @FXML
    private MenuItem locateBase;

    @FXML
    private MenuItem forget;

    @FXML
    private Button resume;

    @FXML
    private Button serverSide;

    @FXML
    private MenuItem prune;

    @FXML
    private Button refresh;

    @FXML
    private Button newBackup;

    @FXML
    private FailurePane damage;

    @FXML
    private LoadingPane listing;

    @FXML
    private ListView<BackupInfo> backupList;

    @FXML
    private StackPane contents;

    @FXML
    private ToggleButton backupsTab;

    @FXML
    private ToggleButton schedulesTab;

    @FXML
    private Label troubled;

    @FXML
    private Button newSchedule;

    @FXML
    private StackPane schedulesPart;

    @Override
    protected void bindControls() {
        bindRepositories(model.repositories());
        bindParts(model.schedules());

        Visibility.when(
                resume,
                model.resumable().flatMap(possible -> listing.visibleProperty().map(shown -> shown && possible)));
        onAction(resume, model::resume);
        onAction(serverSide, model::showServerSide);
        onAction(prune, model.prunable(), model::prune);
        onAction(refresh, model::refresh);
        onAction(newBackup, model::newBackup);
        NotGranted.because(model.denial(Feature.BACK_UP), newBackup);

        listing.offer(Controls.button(Messages.of("backups.changeSettings"), model.repositories()::edit));
        listing.follow(model.all());
        backupList.setCellFactory(list -> Cells.inList(this::cardOf));
        RowBindings.bind(backupList, model.backups());
        Observe.onceDrawn(contents, model.all().loaded(), this::addContents);
    }

    private void bindParts(SchedulesViewModel schedules) {
        var tabs = new ToggleGroup();
        Controls.choice(backupsTab, tabs, BackupsViewModel.Part.BACKUPS, model.part);
        Controls.choice(schedulesTab, tabs, BackupsViewModel.Part.SCHEDULES, model.part);
        bind(troubled, schedules.needingAttention().map(Object::toString));
        schedulesTab.graphicProperty().bind(schedules.needingAttention().map(count -> count == 0 ? null : troubled));
        BooleanBinding onSchedules = model.part.isEqualTo(BackupsViewModel.Part.SCHEDULES);
        Stream.of(repository, serverSide, newBackup, listing).forEach(node -> Visibility.when(node, onSchedules.not()));
        Stream.of(newSchedule, schedulesPart).forEach(node -> Visibility.when(node, onSchedules));
        Visibility.onceNeeded(schedulesPart, onSchedules, () -> Views.of(schedules));
        ObservableValue<String> scheduleCount =
                schedules.schedules().rows().map(all -> Messages.count("noun.schedule", all.size()));
        bind(
                tally,
                onSchedules
                        .flatMap(shown -> shown ? scheduleCount : model.location())
                        .flatMap(count -> schedules.nextRun().map(next -> Words.listed(count, next))));
        onAction(newSchedule, schedules::add);
        NotGranted.because(
                schedules.isReadOnly() ? Messages.of("schedules.readOnly") : model.denial(Feature.BACK_UP),
                newSchedule);
    }

    private void addContents() {
        Parent view = Views.of(model.contents());
        contents.getChildren().add(view);
        ContextMenus.offer(backupList, resume, Views.buttonIn(view, "verify"), Views.buttonIn(view, "backupMenu"));
    }

    private void bindRepositories(Repositories repositories) {
        ObservableValue<Named> current = repositories.currentProperty();
        bind(repository, current.map(Named::name).orElse(Messages.of("backups.openRepository")));
        ObservableValue<Tooltip> tip = current.map(named -> named.place().location())
                .map(location -> location.isEmpty() ? null : Tooltips.of(location));
        repository.setOnMouseEntered(event -> repository.setTooltip(tip.getValue()));
        ObservableList<MenuItem> items = repository.getItems();
        List<MenuItem> commands = List.copyOf(items);
        Observe.forLifeOf(repository, repositories.offered(), saved -> {
            items.clear();
            saved.forEach(named -> items.add(Controls.menuItem(named.name(), () -> repositories.choose(named))));
            items.addAll(commands.subList(saved.isEmpty() ? 1 : 0, commands.size()));
        });
        onAction(add, repositories::add);
        onAction(chooseFolder, repositories::chooseFolder);
        onAction(chooseTarball, repositories::chooseTarball);
        edit.visibleProperty().bind(repositories.currentProperty().isNotNull());
        prune.visibleProperty().bind(edit.visibleProperty());
        onAction(edit, repositories::edit);
        locateBase.visibleProperty().bind(edit.visibleProperty());
        onAction(locateBase, model::locateBase);
        forget.visibleProperty().bind(repositories.currentIsSaved());
        onAction(forget, repositories::forget);
        bind(damage, repositories.damage());
    }

    private Node cardOf(BackupInfo backup) {
        Label name = Controls.line(backup.name(), "strong");
        name.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(name, Priority.ALWAYS);
        var heading = Controls.styled(new HBox(name, badgeOf(backup)), "row");

        Instant started = backup.startedAt();
        Label when = Controls.line("", "muted");
        Observe.forLifeOf(when, Ticker.steps(), step -> when.setText(originOf(backup)));
        when.setOnMouseEntered(event -> when.setTooltip(started == null ? null : Tooltips.of(Times.exact(started))));

        Label covers = Controls.line(Messages.of("backups.of", backup.covers()), "small-print");
        Visibility.when(covers, !backup.covers().isEmpty());

        String encryption =
                backup.traits().encrypted() ? Messages.of("backups.encrypted") : Messages.of("backups.notEncrypted");
        Label holds = Controls.line(Words.listed(backup.holds(), backup.isReadable() ? encryption : ""), "small-print");
        return Controls.styled(new VBox(heading, when, covers, holds), "backup-card");
    }

    private String originOf(BackupInfo backup) {
        Instant started = backup.startedAt();
        return Words.listed(
                started == null ? "" : Times.relative(started, model.clock().instant()),
                backup.size(),
                backup.host(),
                backup.isReadable() && backup.host().isEmpty() ? backup.format() : "");
    }

    private static Badge badgeOf(BackupInfo backup) {
        if (!backup.isComplete()) {
            String state = Words.capitalized(backup.state().toString().replace('_', ' ') + " ");
            return new Badge(state.strip(), Feather.ALERT_TRIANGLE, Tone.WARNING);
        }
        if (backup.traits().schemaOnly()) {
            return new Badge(Messages.of("backups.noRows"), Feather.FILE_TEXT, Tone.NEUTRAL);
        }
        if (backup.traits().lacksRows()) {
            return new Badge(Messages.of("backups.partial"), Feather.ALERT_TRIANGLE, Tone.WARNING);
        }
        var complete = new Badge(Messages.of("backups.complete"), Feather.CHECK, Tone.SUCCESS);
        return backup.name().length() > LONGEST_NAME_BESIDE_BADGE ? complete.iconOnly("") : complete;
    }
}
