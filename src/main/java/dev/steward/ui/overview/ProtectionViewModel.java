package dev.steward.ui.overview;

import dev.steward.failure.Failure;
import dev.steward.protect.coverage.BackupDay;
import dev.steward.protect.coverage.CoverageReport;
import dev.steward.protect.coverage.TableCoverage;
import dev.steward.protect.coverage.TableCoverage.Status;
import dev.steward.protect.schedule.ScheduleStatus;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.model.Ticker;
import dev.steward.ui.overview.Finding.Level;
import dev.steward.ui.schedule.ScheduleWords;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.ui.tables.Listing;
import dev.steward.ui.tables.TableListing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The lower half of the Overview: the last month's backups, and what keeps the tables from being protected. */
public final class ProtectionViewModel extends ConnectedModel {
    private static final int MOST_UNREAD = 3;

    /** One line of the list. */
    record Concern(String text, Level level) {}

    /** A schedule that has failed or is overdue. */
    private record Trouble(String schedule, String text) {}

    final TableListing source;
    final Runnable showUnprotected;

    private final ObservableValue<@Nullable Failure> scheduleDamage;
    private final Consumer<String> showSchedule;
    private final ObjectProperty<List<Trouble>> troubles = new SimpleObjectProperty<>(List.of());

    public ProtectionViewModel(
            ScreenContext context, TableListing source, Runnable showUnprotected, Consumer<String> showSchedule) {
        super(context);
        this.source = source;
        scheduleDamage = source.scheduleDamage();
        this.showUnprotected = showUnprotected;
        this.showSchedule = showSchedule;
        // Unchanged lines are not set again, or each reading of the schedules would take the focus from their buttons.
        source.schedules().onChange(current -> {
            List<Trouble> found = statuses().stream()
                    .filter(ScheduleStatus::needsAttention)
                    .map(status ->
                            new Trouble(status.schedule().name(), (status.headline() + " " + status.detail()).strip()))
                    .toList();
            if (!found.equals(troubles.get())) {
                troubles.set(found);
            }
        });
    }

    ObservableValue<List<Alerts.Alert>> alerts() {
        return troubles.map(all -> all.stream()
                .map(trouble -> new Alerts.Alert(
                        trouble.text,
                        List.of(new RemedyOffers.Offer(
                                Messages.of("protection.showSchedule"), () -> showSchedule.accept(trouble.schedule))),
                        true))
                .toList());
    }

    /** It is fine only if every table is known to be protected, and the list of concerns is empty. */
    ObservableValue<Finding> summary() {
        return following(() -> source.listing().get().map(this::summaryOf).orElseGet(this::withoutListing));
    }

    private Finding summaryOf(Listing listing) {
        return !listing.reading().isEmpty() && listing.needingAttention() > 0
                ? new Finding(Messages.of("protection.reading"), Amounts.some(listing.reading()), Level.UNKNOWN)
                : new Finding(listing.tally(), explanationOf(listing), worstOf(concernsOf(listing)));
    }

    private Finding withoutListing() {
        return source.live()
                .failure()
                .or(source.listing()::failure)
                .map(Finding::unavailable)
                .orElse(Finding.LOADING);
    }

    ObservableValue<List<Concern>> concerns() {
        return following(() -> source.listing().get().map(this::concernsOf).orElse(List.of()));
    }

    /** Until the repositories have been read, an empty chart does not mean that there is no backup. */
    ObservableValue<String> monthTally() {
        ObservableValue<String> tally = days().map(MonthChart::tallyOf);
        var unknown = new SimpleStringProperty(Messages.of("finding.notKnown"));
        return source.listing().loaded().flatMap(loaded -> loaded ? tally : unknown);
    }

    ObservableValue<List<BackupDay>> days() {
        return following(() -> {
            Optional<Listing> listing = source.listing().get();
            return BackupDay.lastMonth(
                    listing.map(all -> all.coverage().backups()).orElse(List.of()),
                    listing.map(Listing::failed).orElse(List.of()),
                    statuses().stream()
                            .flatMap(status -> status.runs().stream())
                            .toList(),
                    clock().instant());
        });
    }

    /** Empty if no schedule is waiting for its next run. */
    ObservableValue<String> nextRun() {
        return following(() -> statuses().stream()
                .filter(status -> status.next().isPresent() && !status.isDue())
                .min(Comparator.comparing(status -> status.next().orElseThrow()))
                .map(status -> Messages.of(
                        "protection.nextRun",
                        status.schedule().name(),
                        ScheduleWords.until(status.next().orElseThrow(), clock().instant())))
                .orElse(""));
    }

    void backUp() {
        source.backUp(source.toBackUp().getValue());
    }

    private List<ScheduleStatus> statuses() {
        return source.schedules().get().orElse(List.of());
    }

    private <T> ObservableValue<T> following(Callable<T> value) {
        return Bindings.createObjectBinding(
                value,
                source.listing().valueProperty(),
                source.listing().failureProperty(),
                source.live().failureProperty(),
                source.schedules().valueProperty(),
                scheduleDamage,
                Ticker.steps());
    }

    private static String explanationOf(Listing listing) {
        List<TableCoverage> safe = listing.coverage().with(Status.PROTECTED);
        long unchecked = safe.stream()
                .filter(table -> table.verifiedAt() == null && table.rehearsedAt() == null)
                .count();
        int exempt = listing.with(Status.NOT_NEEDED).size();
        var sentences = new StringJoiner(" ");
        if (unchecked > 0) {
            sentences.add(Messages.of("protection.unchecked", Messages.count("noun.protectedTable", unchecked)));
        } else if (!safe.isEmpty()) {
            sentences.add(Messages.of("protection.allChecked"));
        }
        if (exempt > 0) {
            sentences.add(Messages.of("protection.exempt", Messages.count("noun.table", exempt)));
        }
        return sentences.toString();
    }

    private List<Concern> concernsOf(Listing listing) {
        CoverageReport report = listing.coverage();
        var concerns = new ArrayList<Concern>();
        statuses().stream()
                .filter(ScheduleStatus::needsAttention)
                .forEach(status -> concerns.add(new Concern(status.headline(), Level.ATTENTION)));
        if (listing.reading().isEmpty()) {
            Stream.of(Status.values())
                    .filter(status -> !listing.with(status).isEmpty())
                    .forEach(status -> concernAbout(status, listing).ifPresent(concerns::add));
        }
        // An old backup that cannot be read matters only while a table is unprotected.
        report.unread().stream()
                .filter(gap -> listing.needingAttention() > 0
                        || gap.mayBeNewerThan(report.checkedAt().minus(report.maxAge())))
                .limit(MOST_UNREAD)
                .forEach(gap -> concerns.add(new Concern(gap.text(), Level.NOTABLE)));
        Optional.ofNullable(scheduleDamage.getValue())
                .ifPresent(failure -> concerns.add(
                        new Concern((failure.problem() + " " + failure.remedy().advice()).strip(), Level.ATTENTION)));
        report.caveats().forEach(caveat -> concerns.add(new Concern(caveat, Level.UNKNOWN)));
        return concerns;
    }

    private static Optional<Concern> concernAbout(Status status, Listing listing) {
        List<TableName> tables = listing.with(status);
        String count = Messages.count("noun.table", tables.size());
        String names = Amounts.some(tables);
        long hours = listing.coverage().maxAge().toHours();
        Concern concern = switch (status) {
            case UNPROTECTED -> new Concern(Messages.of("protection.unprotected", count, names), Level.ATTENTION);
            case DEFINITION_ONLY ->
                new Concern(Messages.of("protection.definitionOnly", count, names), Level.ATTENTION);
            case OUTDATED -> new Concern(Messages.of("protection.outdated", count, names, hours), Level.NOTABLE);
            case UNKNOWN -> new Concern(Messages.of("protection.unknown", count, names), Level.UNKNOWN);
            case PROTECTED, NOT_NEEDED -> null;
        };
        return Optional.ofNullable(concern);
    }

    private static Level worstOf(List<Concern> concerns) {
        return concerns.stream().map(Concern::level).reduce(Level.FINE, Level::orWorse);
    }
}
