package dev.steward.ui.overview;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.steward.activity.SavedTable;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.journal.Change;
import dev.steward.restore.compare.ChangesSinceBackup;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import dev.steward.ui.backups.BackupsViewModel;
import dev.steward.ui.command.BackupSource;
import dev.steward.ui.command.Command;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.Ticker;
import dev.steward.ui.overview.Finding.Level;
import dev.steward.ui.restore.ComparisonViewModel;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.Page;
import dev.steward.ui.screen.ScreenContext;
import dev.steward.ui.tables.Listing;
import dev.steward.ui.tables.TableListing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The age of this server's latest backup in any repository, what it covers, and how the server has drifted from its backups. */
final class LastBackup extends ConnectedModel {
    private final Loadable<Listing> listing;
    private final ObservableValue<Finding> protection;
    private final TableListing tables;
    private final BackupsViewModel backups;
    private final Consumer<Page> navigate;
    private final Loadable<ChangesSinceBackup> drift = loadable();

    /** The backup that the drift is counted from. */
    private @Nullable SavedTable compared;

    LastBackup(
            ScreenContext context, ProtectionViewModel protection, BackupsViewModel backups, Consumer<Page> navigate) {
        super(context);
        this.backups = backups;
        this.navigate = navigate;
        this.protection = protection.summary();
        tables = protection.source;
        listing = tables.listing();
        listing.onChange(current -> {
            if (!last().equals(Optional.ofNullable(compared))) {
                drift.clear();
                refresh();
            }
        });
    }

    void refresh() {
        compared = last().orElse(null);
        last().ifPresent(last -> {
            List<BackupInfo> beside = all().stream()
                    .filter(saved -> saved.repositoryName().equals(last.repositoryName()))
                    .map(SavedTable::backup)
                    .toList();
            drift.update(job -> ChangesSinceBackup.of(last.repository(), beside, context.session(job)));
        });
    }

    ObservableValue<Finding> finding() {
        return Bindings.createObjectBinding(
                () -> last().map(this::findingOn).orElseGet(this::withoutBackup),
                protection,
                listing.valueProperty(),
                backups.all().valueProperty(),
                drift.valueProperty(),
                drift.failureProperty(),
                Ticker.steps());
    }

    private List<SavedTable> all() {
        return listing.get().map(current -> current.coverage().backups()).orElse(List.of());
    }

    private Optional<SavedTable> last() {
        return all().stream().findFirst();
    }

    private Finding withoutBackup() {
        Finding summary = protection.getValue();
        Listing current = listing.get().orElse(null);
        if (current == null) {
            return summary;
        }
        if (!current.reading().isEmpty()) {
            return Finding.LOADING;
        }
        Level level = summary.level().orWorse(Level.UNKNOWN);
        return current.coverage().unread().isEmpty()
                ? new Finding(
                        Messages.of("lastBackup.noCompleteBackup"),
                        Messages.of("lastBackup.openRepositoryOfBackups"),
                        level)
                : new Finding(Messages.of("finding.notKnown"), Messages.of("lastBackup.someUnread"), level);
    }

    private Finding findingOn(SavedTable last) {
        Optional<ChangesSinceBackup> drifted =
                drift.get().filter(found -> !found.changes().isEmpty());
        var links = new ArrayList<Finding.Link>();
        drifted.ifPresent(found -> links.add(new Finding.Link(
                Messages.of("lastBackup.compare"),
                () -> compare(last, found.backups().get(0)))));
        if (backups.all().get().orElse(List.of()).stream()
                .anyMatch(listed -> listed.name().equals(last.backup().name()))) {
            links.add(new Finding.Link(Messages.of("lastBackup.openBackup"), () -> {
                navigate.accept(Page.BACKUPS);
                backups.select(last.backup().name());
            }));
        } else {
            links.add(new Finding.Link(
                    Messages.of("overview.goTo", Page.BACKUPS.title()), () -> navigate.accept(Page.BACKUPS)));
        }
        String age = Times.relative(last.time(), clock().instant());
        Level own = drifted.isPresent() ? Level.NOTABLE : drift.get().isEmpty() ? Level.UNKNOWN : Level.FINE;
        return new Finding(
                last.backup().startedAt() == null
                        ? Messages.of("lastBackup.backedUp")
                        : Messages.of("lastBackup.backedUpNamed", age),
                (contentOf(last.backup()) + " " + driftInWords()).strip(),
                protection.getValue().level().orWorse(own),
                links);
    }

    private void compare(SavedTable last, Backup backup) {
        Supplier<BackupSource> source = () -> tables.sourceOf(last)
                .orElseThrow(() -> Command.none(Messages.of("command.noBackup")))
                .named(backup.name());
        context.open(new ComparisonViewModel(context, last.repository(), source, backup, List.of()));
    }

    private static String contentOf(BackupInfo backup) {
        String covered = backup.covers();
        if (covered.isEmpty()) {
            return Messages.of("lastBackup.holds", backup.name(), backup.holds());
        }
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
        return drift.get().map(this::inWords).orElse("");
    }

    private String inWords(ChangesSinceBackup found) {
        var sentences = new StringJoiner(" ");
        // Another repository may protect a table that this one lacks.
        List<TableName> uncovered = found.uncovered().stream()
                .filter(table -> listing.get()
                        .filter(current -> current.needsAttention(table))
                        .isPresent())
                .toList();
        if (!uncovered.isEmpty()) {
            List<String> databases =
                    uncovered.stream().map(TableName::database).distinct().toList();
            sentences.add(Messages.of(
                    "lastBackup.inNoBackup", Messages.count("noun.table", uncovered.size()), Amounts.some(databases)));
        }

        if (!found.changes().isEmpty()) {
            sentences.add(Messages.of("lastBackup.sinceThen", tallyOf(found.changes())));
        } else if (uncovered.isEmpty()) {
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
