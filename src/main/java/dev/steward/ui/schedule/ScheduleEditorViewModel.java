package dev.steward.ui.schedule;

import dev.steward.backup.Retention;
import dev.steward.failure.BadInput;
import dev.steward.profile.KeychainSecrets;
import dev.steward.protect.schedule.RunOptions;
import dev.steward.protect.schedule.Schedule;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.protect.schedule.Schedules;
import dev.steward.protect.schedule.Timetable;
import dev.steward.protect.schedule.Webhook;
import dev.steward.ui.command.BackupCommands;
import dev.steward.ui.command.Command;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ConnectedDialog;
import dev.steward.ui.screen.ScreenContext;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Asks when a schedule runs and what it keeps, and saves it. */
public final class ScheduleEditorViewModel extends ConnectedDialog {
    private static final int RUNS_SHOWN = 3;
    private static final RunOptions USUAL =
            new RunOptions(new Retention(7, 0, 4, 6), 0, 0, false, KeychainSecrets.NONE);

    final BooleanProperty laterTables = new SimpleBooleanProperty();
    final BooleanProperty incremental;
    final TimetableForm timetable;
    final OptionsForm options;
    final Loadable<Schedule> saving = untilDismissed(loadable());

    /** A saved schedule keeps its name, which its backups bear too. */
    final StringProperty name;

    /** Fails while the timetable has a mistake. */
    final Loadable<List<String>> nextRuns = loadable();

    private final ScheduleContext features;
    private final BackupsPage page;
    private final @Nullable Schedule former;
    private final ObjectProperty<BackupChoice> choice = new SimpleObjectProperty<>();
    private final Loadable<Boolean> keychain;

    /** @param former null for a new schedule */
    ScheduleEditorViewModel(
            ScreenContext context,
            ScheduleContext features,
            BackupsPage page,
            @Nullable Schedule former,
            BackupChoice start,
            String suggestedName,
            Consumer<Schedule> saved) {
        super(context);
        this.features = features;
        this.page = page;
        this.former = former;
        name = new SimpleStringProperty(suggestedName);
        incremental = new SimpleBooleanProperty(former == null
                || former.backup().rows() == null
                || former.backup().incremental());
        timetable = new TimetableForm(
                former == null ? new Timetable("30 2 * * *", ZoneId.systemDefault()) : former.timetable());
        options = new OptionsForm(former == null ? USUAL : former.options());
        keychain = Loadable.checking(jobs, features.profiles()::requireKeychain);
        take(start);
        runs(this::asCommand);

        saving.onValue(done -> {
            close();
            saved.accept(done);
        });
        timetable.onChange(this::findNextRuns);
        findNextRuns();
    }

    public boolean isNew() {
        return former == null;
    }

    public ObservableValue<ScheduledBackup> backup() {
        return choice.flatMap(chosen -> laterTables.flatMap(later -> incremental.map(shares -> chosen.backup()
                .with(later ? chosen.withLaterTables() : chosen.backup().selection(), shares))));
    }

    /** The tables can be chosen only on the server that the schedule backs up. */
    public boolean canChangeBackup() {
        return former == null || former.isOf(context.connection().profile());
    }

    public void changeBackup() {
        page.choose(backup().getValue(), this::take);
    }

    public ObservableValue<Boolean> asksAboutLaterTables() {
        return choice.map(BackupChoice::leavesLaterTablesOpen);
    }

    public ObservableValue<Boolean> hasKeychain() {
        return keychain.orElse(false);
    }

    /** Where the webhook's URL goes without a keychain. */
    public ObservableValue<String> webhookAdvice() {
        return name.map(typed -> Messages.of(
                "scheduleEditor.webhookWithoutKeychain",
                Webhook.URL_VARIABLE,
                typed.strip(),
                features.schedules().secretsFolder()));
    }

    public void save() {
        String typedName = name.get().strip();
        ScheduledBackup backup = backup().getValue();
        Supplier<Timetable> when = timetable.entered();
        Supplier<RunOptions> how = options.entered();
        Supplier<Webhook> urls = options.enteredWebhook();
        boolean needsUrl = options.webhook.get()
                && hasKeychain().getValue()
                && !options.isKept(Webhook.URL)
                && (former == null || !former.options().webhook());
        Schedules schedules = features.schedules();
        saving.load(job -> {
            Instant now = clock().instant();
            // Read again, because it may have been paused or removed while the dialog was open.
            Schedule base = former == null
                    ? Schedule.fresh(typedName, backup, when.get(), how.get(), now)
                    : schedules.named(former.name());
            Schedule changed = base.changed(backup, when.get(), how.get(), now);
            schedules.requireFree(changed);
            if (needsUrl && urls.get().url().isEmpty()) {
                throw new BadInput(Messages.of("scheduleEditor.urlIsMissing"), Messages.of("scheduleEditor.giveUrl"));
            }
            return schedules.save(
                    changed.changed(
                            backup,
                            changed.timetable(),
                            schedules.keepWebhook(changed.name(), changed.options(), urls.get(), job),
                            now),
                    job);
        });
    }

    /** Whoever leaves out a few tables most likely wants all others, also those that come later. */
    private void take(BackupChoice chosen) {
        choice.set(chosen);
        laterTables.set(chosen.withLaterTables().excluded().size()
                < chosen.backup().selection().tables().size());
    }

    private Command asCommand() {
        Webhook urls = options.enteredWebhook().get();
        RunOptions how = options.entered().get();
        boolean keepsUrls = how.webhook() && !urls.url().isEmpty();
        return BackupCommands.schedule(
                        name.get().strip(),
                        backup().getValue(),
                        timetable.entered().get(),
                        how)
                .flag("--replace", former != null)
                .flag("--keychain", keepsUrls)
                .needing(Webhook.URL_VARIABLE, keepsUrls)
                .needing(
                        Webhook.FAILURE_URL_VARIABLE,
                        keepsUrls && !urls.failureUrl().isEmpty());
    }

    private void findNextRuns() {
        Supplier<Timetable> entered = timetable.entered();
        nextRuns.update(job -> {
            Timetable times = entered.get();
            Instant now = clock().instant();
            return times.upcoming(now, RUNS_SHOWN).stream()
                    .map(run -> ScheduleWords.runAt(run, times, now))
                    .toList();
        });
    }
}
