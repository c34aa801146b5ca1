package dev.steward.ui.schedule;

import dev.steward.failure.BadInput;
import dev.steward.protect.schedule.Preset;
import dev.steward.protect.schedule.Timetable;
import dev.steward.ui.model.Messages;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/** When a schedule runs, as a preset or as a cron expression. */
public final class TimetableForm {
    private static final Pattern TIME = Pattern.compile("([01]?\\d|2[0-3])[:.]([0-5]\\d)");

    public enum Mode {
        HOURLY,
        DAILY,
        WEEKLY,
        MONTHLY,
        CRON
    }

    final ObjectProperty<Mode> mode = new SimpleObjectProperty<>();
    final StringProperty minute;
    final StringProperty time;
    final ObjectProperty<DayOfWeek> weekday = new SimpleObjectProperty<>(DayOfWeek.SUNDAY);
    final ObjectProperty<Integer> monthDay = new SimpleObjectProperty<>(1);
    final StringProperty cron;
    final StringProperty zone;

    TimetableForm(Timetable start) {
        Optional<Preset> preset = Preset.of(start.cron());
        LocalTime at = preset.map(Preset::time).orElse(LocalTime.of(2, 30));
        minute = new SimpleStringProperty(String.valueOf(at.getMinute()));
        time = new SimpleStringProperty(at.toString());
        cron = new SimpleStringProperty(start.cron());
        zone = new SimpleStringProperty(start.zone().getId());
        mode.set(preset.map(known -> Mode.valueOf(known.period().name())).orElse(Mode.CRON));
        preset.filter(known -> mode.get() == Mode.WEEKLY).ifPresent(weekly -> weekday.set(DayOfWeek.of(weekly.day())));
        preset.filter(known -> mode.get() == Mode.MONTHLY).ifPresent(monthly -> monthDay.set(monthly.day()));
        // The expression starts from the preset that was shown before.
        mode.addListener((property, old, current) -> {
            if (current == Mode.CRON) {
                presetFor(old).map(Preset::cron).ifPresent(cron::set);
            }
        });
    }

    void onChange(Runnable action) {
        Stream.<ObservableValue<?>>of(mode, minute, time, weekday, monthDay, cron, zone)
                .forEach(field -> field.addListener((property, old, current) -> action.run()));
    }

    /** Takes the fields as they stand. The supplier throws a mistake in them. */
    Supplier<Timetable> entered() {
        Mode chosen = mode.get();
        Optional<String> expression = chosen == Mode.CRON
                ? Optional.of(cron.get())
                : presetFor(chosen).map(Preset::cron);
        String zoneName = zone.get();
        return () -> new Timetable(
                expression.orElseThrow(() -> new BadInput(
                        chosen == Mode.HOURLY
                                ? Messages.of("scheduleEditor.notAMinute")
                                : Messages.of("scheduleEditor.notATime"),
                        "")),
                Timetable.zoneNamed(zoneName));
    }

    /** Empty if the time cannot be read. */
    private Optional<Preset> presetFor(Mode chosen) {
        String typed = minute.get().strip();
        Matcher parts = TIME.matcher(
                chosen == Mode.HOURLY
                        ? (typed.length() == 1 ? "0:0" : "0:") + typed
                        : time.get().strip());
        return Optional.of(parts)
                .filter(Matcher::matches)
                .map(read -> new Preset(
                        Preset.Period.valueOf(chosen.name()),
                        LocalTime.of(Integer.parseInt(read.group(1)), Integer.parseInt(read.group(2))),
                        chosen == Mode.WEEKLY ? weekday.get().getValue() : monthDay.get()));
    }
}
