package dev.steward.ui.backups;

import dev.steward.archive.BackupInfo;
import dev.steward.backup.repository.SavedRepositories;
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
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.value.ObservableValue;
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

    @FXML
    void initialize() {
        bindRepositories(model.repositories());
        bindParts(model.schedules());
        prune.disableProperty().bind(model.prunable().map(possible -> !possible));
        Visibility.when(
                resume,
                model.resumable().flatMap(possible -> listing.visibleProperty().map(shown -> shown && possible)));
        resume.setOnAction(event -> model.resume());
        serverSide.setOnAction(event -> model.showServerSide());
        prune.setOnAction(event -> model.prune());
        refresh.setOnAction(event -> model.refresh());
        newBackup.setOnAction(event -> model.newBackup());
        NotGranted.because(model.backupDenial(), newBackup);

        var settings = new Button(Messages.of("backups.changeSettings"));
        settings.setOnAction(event -> model.repositories().edit());
        listing.offer(settings);
        listing.follow(model.all());
        backupList.setCellFactory(list -> Cells.inList(this::cardOf));
        RowBindings.bind(backupList, model.backups());
        Observe.once(contents, model.all().loaded(), this::addContents);
    }

    private void bindParts(SchedulesViewModel schedules) {
        var tabs = new ToggleGroup();
        Controls.choice(
                backupsTab, tabs, BackupsViewModel.Part.BACKUPS, model.partProperty(), model.partProperty()::set);
        Controls.choice(
                schedulesTab, tabs, BackupsViewModel.Part.SCHEDULES, model.partProperty(), model.partProperty()::set);
        troubled.textProperty().bind(schedules.needingAttention().map(Object::toString));
        schedulesTab.graphicProperty().bind(schedules.needingAttention().map(count -> count == 0 ? null : troubled));
        BooleanBinding onSchedules = model.partProperty().isEqualTo(BackupsViewModel.Part.SCHEDULES);
        Stream.of(repository, serverSide, newBackup, listing).forEach(node -> Visibility.when(node, onSchedules.not()));
        Stream.of(newSchedule, schedulesPart).forEach(node -> Visibility.when(node, onSchedules));
        Visibility.onceNeeded(schedulesPart, onSchedules, () -> Views.of(schedules));
        ObservableValue<String> scheduleCount =
                schedules.schedules().rows().map(all -> Messages.count("noun.schedule", all.size()));
        tally.textProperty()
                .bind(onSchedules
                        .flatMap(shown -> shown ? scheduleCount : model.location())
                        .flatMap(count -> schedules.nextRun().map(next -> Words.listed(count, next))));
        newSchedule.setOnAction(event -> schedules.add());
        NotGranted.because(
                schedules.isReadOnly() ? Messages.of("schedules.readOnly") : model.backupDenial(), newSchedule);
    }

    private void addContents() {
        Parent view = Views.of(model.contents());
        contents.getChildren().add(view);
        ContextMenus.offer(backupList, resume, Views.buttonIn(view, "verify"), Views.buttonIn(view, "backupMenu"));
    }

    private void bindRepositories(Repositories repositories) {
        repository
                .textProperty()
                .bind(repositories
                        .currentProperty()
                        .map(SavedRepositories.Named::name)
                        .orElse(Messages.of("backups.openRepository")));
        repository.setOnMouseEntered(event -> repository.setTooltip(repositories
                .currentProperty()
                .map(named -> named.place().location())
                .map(location -> location.isEmpty() ? null : Tooltips.of(location))
                .getValue()));
        List<MenuItem> commands = List.copyOf(repository.getItems());
        Observe.forLifeOf(repository, repositories.offered(), saved -> {
            repository
                    .getItems()
                    .setAll(saved.stream()
                            .map(named -> Controls.menuItem(named.name(), () -> repositories.choose(named)))
                            .toList());
            repository.getItems().addAll(commands.subList(saved.isEmpty() ? 1 : 0, commands.size()));
        });
        add.setOnAction(event -> repositories.add());
        chooseFolder.setOnAction(event -> repositories.chooseFolder());
        chooseTarball.setOnAction(event -> repositories.chooseTarball());
        edit.visibleProperty().bind(repositories.currentProperty().isNotNull());
        prune.visibleProperty().bind(edit.visibleProperty());
        edit.setOnAction(event -> repositories.edit());
        locateBase.visibleProperty().bind(edit.visibleProperty());
        locateBase.setOnAction(event -> model.locateBase());
        forget.visibleProperty().bind(repositories.currentIsSaved());
        forget.setOnAction(event -> repositories.forget());
        damage.failureProperty().bind(repositories.damage());
    }

    private Node cardOf(BackupInfo backup) {
        Label name = Controls.line(backup.name(), "strong");
        name.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(name, Priority.ALWAYS);

        var heading = Controls.styled(
                new HBox(
                        name,
                        backup.isComplete()
                                ? badgeOfComplete(backup)
                                : new Badge(
                                        Words.capitalized(backup.state()
                                                                .toString()
                                                                .replace('_', ' ') + " ")
                                                .strip(),
                                        Feather.ALERT_TRIANGLE,
                                        Tone.WARNING)),
                "row");
        Instant started = backup.startedAt();
        Label when = facts("muted");
        Observe.forLifeOf(
                when,
                Ticker.steps(),
                step -> when.setText(Words.listed(
                        started == null
                                ? ""
                                : Times.relative(started, model.clock().instant()),
                        backup.size(),
                        backup.host(),
                        backup.isReadable() && backup.host().isEmpty() ? backup.format() : "")));
        Label covers = facts("small-print", Messages.of("backups.of", backup.covers()));

        Visibility.when(covers, !backup.covers().isEmpty());
        when.setOnMouseEntered(event -> when.setTooltip(started == null ? null : Tooltips.of(Times.exact(started))));

        return Controls.styled(
                new VBox(
                        heading,
                        when,
                        covers,
                        facts(
                                "small-print",
                                backup.holds(),
                                !backup.isReadable()
                                        ? ""
                                        : backup.traits().encrypted()
                                                ? Messages.of("backups.encrypted")
                                                : Messages.of("backups.notEncrypted"))),
                "backup-card");
    }

    private static Badge badgeOfComplete(BackupInfo backup) {
        var complete = new Badge(Messages.of("backups.complete"), Feather.CHECK, Tone.SUCCESS);
        return backup.traits().schemaOnly()
                ? new Badge(Messages.of("backups.noRows"), Feather.FILE_TEXT, Tone.NEUTRAL)
                : backup.traits().lacksRows()
                        ? new Badge(Messages.of("backups.partial"), Feather.ALERT_TRIANGLE, Tone.WARNING)
                        : backup.name().length() > LONGEST_NAME_BESIDE_BADGE ? complete.iconOnly("") : complete;
    }

    private static Label facts(String style, String... facts) {
        return Controls.line(Words.listed(facts), style);
    }
}
