package dev.steward.ui.schedule;

import dev.steward.failure.Failure;
import dev.steward.protect.schedule.Preset;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.protect.schedule.Webhook;
import dev.steward.text.Words;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.FailurePane;
import dev.steward.ui.control.Field;
import dev.steward.ui.control.Icon;
import dev.steward.ui.control.NotGranted;
import dev.steward.ui.control.Paragraph;
import dev.steward.ui.control.Segments;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.control.View;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import java.time.DayOfWeek;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.PasswordField;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;

final class ScheduleEditorView extends View<ScheduleEditorViewModel> {
    @FXML
    private Label title;

    @FXML
    private Icon summaryIcon;

    @FXML
    private Label objects;

    @FXML
    private Label route;

    @FXML
    private Label noRows;

    @FXML
    private CheckBox laterTables;

    @FXML
    private Button changeBackup;

    @FXML
    private Field nameField;

    @FXML
    private TextField scheduleName;

    @FXML
    private Segments modes;

    @FXML
    private Field weekdayField;

    @FXML
    private ComboBox<DayOfWeek> weekday;

    @FXML
    private Field monthDayField;

    @FXML
    private ComboBox<Integer> monthDay;

    @FXML
    private Field minuteField;

    @FXML
    private TextField minute;

    @FXML
    private Field timeField;

    @FXML
    private TextField time;

    @FXML
    private Field cronField;

    @FXML
    private TextField cron;

    @FXML
    private TextField zone;

    @FXML
    private Paragraph nextRuns;

    @FXML
    private Paragraph timeMistake;

    @FXML
    private TextField keepCount;

    @FXML
    private TextField keepDays;

    @FXML
    private TextField keepWeeks;

    @FXML
    private TextField keepMonths;

    @FXML
    private TextField rehearsalDays;

    @FXML
    private TextField bandwidth;

    @FXML
    private CheckBox incremental;

    @FXML
    private CheckBox webhook;

    @FXML
    private HBox webhookFields;

    @FXML
    private PasswordField webhookUrl;

    @FXML
    private PasswordField failureUrl;

    @FXML
    private Paragraph webhookAdvice;

    @FXML
    private FailurePane problem;

    @FXML
    private Button save;

    @Override
    protected void bindControls() {
        title.setText(
                model.isNew()
                        ? Messages.of("scheduleEditor.newSchedule")
                        : Messages.of("scheduleEditor.scheduleNamed", model.name.get()));
        Visibility.when(nameField, model.isNew());
        bindBothWays(scheduleName, model.name);
        bindBackup(model.backup());
        bindTimetable(model.timetable);
        bindOptions(model.options);
        bind(problem, model.saving.failureProperty());
        onAction(save, model.saving.loadingProperty().not(), model::save);
    }

    private void bindBackup(ObservableValue<ScheduledBackup> backup) {
        Tone.ACCENT.applyTo(summaryIcon);
        bind(objects, backup.map(chosen -> Words.listed(chosen.objects(), chosen.traits())));
        bind(route, backup.map(ScheduleWords::routeOf));
        Stream.of(objects, route).forEach(Tooltips::whenClipped);
        Visibility.when(noRows, backup.map(chosen -> chosen.rows() == null));
        Visibility.when(incremental, noRows.visibleProperty().not());
        bindBothWays(incremental, model.incremental);
        Visibility.when(laterTables, model.asksAboutLaterTables());
        bindBothWays(laterTables, model.laterTables);
        onAction(changeBackup, model::changeBackup);
        NotGranted.because(
                model.canChangeBackup()
                        ? ""
                        : Messages.of(
                                "scheduleEditor.connectToChange",
                                backup.getValue().server()),
                changeBackup);
    }

    private void bindTimetable(TimetableForm form) {
        modes.offer(List.of(TimetableForm.Mode.values()), ScheduleEditorView::titleOf, form.mode);
        showIn(form, weekdayField, TimetableForm.Mode.WEEKLY);
        showIn(form, monthDayField, TimetableForm.Mode.MONTHLY);
        showIn(form, minuteField, TimetableForm.Mode.HOURLY);
        showIn(form, timeField, TimetableForm.Mode.DAILY, TimetableForm.Mode.WEEKLY, TimetableForm.Mode.MONTHLY);
        showIn(form, cronField, TimetableForm.Mode.CRON);
        weekday.getItems().setAll(DayOfWeek.values());
        weekday.setConverter(Controls.naming(day -> Words.capitalized(day.name())));
        weekday.valueProperty().bindBidirectional(form.weekday);
        monthDay.getItems()
                .setAll(IntStream.rangeClosed(1, Preset.LAST_MONTHLY_DAY)
                        .boxed()
                        .toList());
        monthDay.valueProperty().bindBidirectional(form.monthDay);
        bindBothWays(minute, form.minute);
        bindBothWays(time, form.time);
        bindBothWays(cron, form.cron);
        bindBothWays(zone, form.zone);
        Visibility.text(nextRuns, model.nextRuns.map(runs -> String.join("\n", runs)));
        Visibility.text(timeMistake, model.nextRuns.failureProperty().map(Failure::getMessage));
    }

    private void bindOptions(OptionsForm form) {
        bindBothWays(keepCount, form.retention.count());
        bindBothWays(keepDays, form.retention.days());
        bindBothWays(keepWeeks, form.retention.weeks());
        bindBothWays(keepMonths, form.retention.months());
        bindBothWays(rehearsalDays, form.rehearsalDays);
        bindBothWays(bandwidth, form.bandwidth);
        bindBothWays(webhook, form.webhook);
        Visibility.onceShown(
                webhookFields, model.hasKeychain().flatMap(has -> form.webhook.map(wanted -> wanted && has)));
        bind(webhookAdvice, model.webhookAdvice());
        Visibility.when(
                webhookAdvice,
                webhook.selectedProperty().and(webhookFields.visibleProperty().not()));
        bindBothWays(webhookUrl, form.url);
        webhookUrl.setPromptText(
                form.isKept(Webhook.URL)
                        ? Messages.of("scheduleEditor.inKeychain")
                        : Messages.of("scheduleEditor.goesIntoKeychain"));
        bindBothWays(failureUrl, form.failureUrl);
        failureUrl.setPromptText(
                form.isKept(Webhook.FAILURE_URL)
                        ? Messages.of("scheduleEditor.inKeychain")
                        : Messages.of("scheduleEditor.sameUrl"));
    }

    private static void showIn(TimetableForm form, Node field, TimetableForm.Mode... shown) {
        Visibility.onceShown(field, form.mode.map(List.of(shown)::contains));
    }

    private static String titleOf(TimetableForm.Mode mode) {
        return switch (mode) {
            case HOURLY -> Messages.of("scheduleEditor.hourly");
            case DAILY -> Messages.of("scheduleEditor.daily");
            case WEEKLY -> Messages.of("scheduleEditor.weekly");
            case MONTHLY -> Messages.of("scheduleEditor.monthly");
            case CRON -> Messages.of("scheduleEditor.cronExpression");
        };
    }
}
