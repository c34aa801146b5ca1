package dev.steward.ui.overview;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.SavedRows;
import dev.steward.journal.Change;
import dev.steward.restore.compare.ChangesSinceBackup;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import dev.steward.ui.backups.BackupsViewModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.Ticker;
import dev.steward.ui.overview.Finding.Level;
import dev.steward.ui.restore.ComparisonViewModel;
import dev.steward.ui.screen.Page;
import dev.steward.ui.screen.ScreenContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javafx.beans.value.ObservableValue;

/** The age of the open repository's latest complete backup, what it covers, and how the server has drifted from its backups. */
final class LastBackup {

    /** A nightly backup has missed a night by then. */
    private static final Duration OLD = Duration.ofHours(36);

    private final ScreenContext context;
    private final BackupsViewModel backups;
    private final Consumer<Page> navigate;
    private final Loadable<ChangesSinceBackup> drift;

    /** True while the Overview waits for a comparison. The Backups page loads the same list, and needs no comparison. */
    private boolean wanted;

    LastBackup(ScreenContext context, BackupsViewModel backups, Consumer<Page> navigate) {
        this.context = context;
        this.backups = backups;
        this.navigate = navigate;
        drift = context.loadable();
        backups.all().valueProperty().addListener((property, old, current) -> {
            if (!wanted || current == null) {
                drift.clear();
            }
        });
        backups.all().loadingProperty().addListener((property, old, loading) -> compareIfWanted());
    }

    void refresh() {
        wanted = true;
        backups.refreshList();
    }

    ObservableValue<Finding> finding() {
        return Finding.of(
                backups.all(),
                Messages.of("lastBackup.openRepositoryOfBackups"),
                all -> last().map(this::findingOn)
                        .orElse(new Finding(
                                Messages.of("lastBackup.noCompleteBackup"),
                                Messages.of("lastBackup.openRepositoryHoldsNone"),
                                Level.ATTENTION)),
                drift.valueProperty(),
                drift.failureProperty(),
                Ticker.steps());
    }

    private Optional<BackupInfo> last() {
        return backups.all()
                .get()
                .flatMap(all -> all.stream().filter(BackupInfo::isComplete).findFirst());
    }

    private void compareIfWanted() {
        if (wanted && !backups.all().loadingProperty().get()) {
            last().ifPresent(last -> backups.repositories().open().get().ifPresent(repository -> {
                wanted = false;
                List<BackupInfo> all = backups.all().get().orElseThrow();
                drift.update(job -> ChangesSinceBackup.of(repository, all, context.session(job)));
            }));
        }
    }

    private Finding findingOn(BackupInfo last) {
        Instant started = last.startedAt();
        Instant now = context.clock().instant();
        Optional<ChangesSinceBackup> drifted =
                drift.get().filter(found -> !found.changes().isEmpty());
        var links = new ArrayList<Finding.Link>();
        drifted.ifPresent(found -> backups.repositories()
                .open()
                .get()
                .ifPresent(repository -> links.add(new Finding.Link(
                        Messages.of("lastBackup.compare"),
                        () -> context.dialogs()
                                .open(new ComparisonViewModel(
                                        context, repository, found.backups().get(0), List.of()))))));
        links.add(new Finding.Link(Messages.of("lastBackup.openBackup"), () -> {
            navigate.accept(Page.BACKUPS);
            backups.backups().selectFirst(backup -> backup.name().equals(last.name()));
        }));
        return new Finding(
                started == null
                        ? Messages.of("lastBackup.backedUp")
                        : Messages.of("lastBackup.backedUpNamed", Times.relative(started, now)),
                (contentOf(last) + " " + driftInWords()).strip(),
                drift.get()
                        .map(found -> isFine(found, now) ? Level.FINE : Level.NOTABLE)
                        .orElse(Level.UNKNOWN),
                links);
    }

    /** Every table is in a recent backup with all its rows, and is defined as it was then. */
    private static boolean isFine(ChangesSinceBackup found, Instant now) {
        return found.changes().isEmpty()
                && found.uncovered().isEmpty()
                && found.backups().stream().allMatch(backup -> {
                    BackupInfo info = backup.info();

                    return !info.traits().schemaOnly()
                            && !info.traits().lacksRows()
                            && backup.coverage().omissions().isEmpty()
                            && backup.rows().tables().values().stream()
                                    .noneMatch(rows -> rows.whyNone().equals(SavedRows.NOT_CHOSEN))
                            && info.startedAt() != null
                            && info.startedAt().plus(OLD).isAfter(now);
                });
    }

    private static String contentOf(BackupInfo backup) {
        String covered = backup.covers().isEmpty() ? Messages.of("lastBackup.itsDatabases") : backup.covers();
        return backup.traits().schemaOnly()
                ? Messages.of("lastBackup.holdsNoRows", backup.name(), covered)
                : backup.traits().lacksRows()
                        ? Messages.of("lastBackup.holdsSomeRows", backup.name(), covered)
                        : Messages.of("lastBackup.holdsRows", backup.name(), covered);
    }

    private String driftInWords() {
        if (drift.failureProperty().get() != null) {
            return Messages.of("lastBackup.itCouldNotBe");
        }
        return drift.get().map(LastBackup::inWords).orElse("");
    }

    private static String inWords(ChangesSinceBackup found) {
        var sentences = new StringJoiner(" ");
        if (!found.uncovered().isEmpty()) {
            List<String> databases = found.uncovered().stream()
                    .map(TableName::database)
                    .distinct()
                    .toList();
            sentences.add(Messages.of(
                    "lastBackup.inNoBackup",
                    Messages.count("noun.table", found.uncovered().size()),
                    Amounts.some(databases)));
        }
        List<String> others = found.backups().stream().skip(1).map(Backup::name).toList();
        if (!others.isEmpty()) {
            sentences.add(Messages.of("lastBackup.othersAreIn", Amounts.some(others)));
        }
        if (!found.changes().isEmpty()) {
            sentences.add(Messages.of("lastBackup.sinceThen", tallyOf(found.changes())));
        } else if (found.uncovered().isEmpty()) {
            sentences.add(Messages.of("lastBackup.noDefinitionHasChanged"));
        }
        return sentences.toString();
    }

    /** A comparison describes what a restore would do, so an object that it calls new was dropped from the server. */
    private static String tallyOf(List<Change> changes) {
        return changes.stream().collect(groupingBy(Change::kind, TreeMap::new, Collectors.toList())).values().stream()
                .map(some -> {
                    String subject =
                            some.size() == 1 ? some.get(0).subject() : Messages.count("noun.object", some.size());
                    return switch (some.get(0).kind()) {
                        case NEW -> Messages.of("lastBackup.dropped", subject);
                        case REMOVED -> Messages.of("lastBackup.created", subject);
                        default -> Messages.of("lastBackup.altered", subject);
                    };
                })
                .collect(joining(", "));
    }
}
