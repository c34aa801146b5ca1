package dev.steward.ui.backups;

import static java.util.Objects.requireNonNullElse;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupSummary;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.Repository;
import dev.steward.failure.Failure;
import dev.steward.meltano.IdFilter;
import dev.steward.restore.Presence;
import dev.steward.restore.RestorePlanner;
import dev.steward.restore.RestoreRequest;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Choice;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** What one backup holds, compared with the server. What is missing there comes first. */
public final class ContentsViewModel {
    private static final List<Presence> BY_URGENCY = List.of(Presence.MISSING, Presence.DIFFERENT, Presence.IDENTICAL);

    private final ScreenContext context;
    private final Loadable<Backup> backup;
    private final Loadable<Map<TableName, Presence>> presence;
    private final Loadable<List<ObjectRow>> matching;
    private final Loadable<String> statement;
    private final Choice<ObjectRow> objects = new Choice<>(ObjectRow::name);
    private final StringProperty filter = new SimpleStringProperty("");

    ContentsViewModel(ScreenContext context) {
        this.context = context;
        backup = context.loadable();
        presence = context.loadable();
        matching = context.loadable();
        statement = context.loadable();
        backup.valueProperty().addListener((property, old, current) -> {
            objects.setRows(null);
            presence.clear();
            refresh();
            arrange();
        });
        presence.valueProperty().addListener((property, old, current) -> arrange());
        filter.addListener((property, old, current) -> arrange());
        matching.valueProperty().addListener((property, old, current) -> {
            objects.setRows(current);
            if (!presence.loadingProperty().get()) {
                objects.selectSomething();
            }
        });
        objects.selectedProperty().addListener((property, old, current) -> showStatement());
    }

    public Loadable<Backup> backup() {
        return backup;
    }

    public Choice<ObjectRow> objects() {
        return objects;
    }

    public Loadable<String> statement() {
        return statement;
    }

    public StringProperty filterProperty() {
        return filter;
    }

    /** The backup can be browsed all the same. */
    public ReadOnlyObjectProperty<@Nullable Failure> comparisonFailure() {
        return presence.failureProperty();
    }

    public void restoreSelected() {
        objects.selected().ifPresent(object -> {
            // The plan says where rows stay behind, and asks before it uses an unfinished backup.
            var request = new RestoreRequest(backup.get().orElseThrow(), List.of(object.name()), true, true);
            context.dialogs()
                    .open(new PlanViewModel(
                            context,
                            "Restore " + object.name(),
                            "Restore",
                            job -> RestorePlanner.plan(
                                    request, context.connection().server(), job),
                            this::refresh));
        });
    }

    void open(@Nullable Repository repository, @Nullable BackupSummary summary) {
        if (repository == null || summary == null) {
            backup.clear();
        } else {
            backup.load(job -> repository.open(summary.name()));
        }
    }

    void refresh() {
        backup.get()
                .ifPresent(open -> presence.update(
                        job -> Presence.of(open, context.connection().server().session(job), job)));
    }

    private void arrange() {
        Collection<DatabaseEntry> databases =
                backup.get().map(Backup::databases).orElse(List.of());
        Map<TableName, Presence> known = presence.get().orElse(Map.of());
        Predicate<String> wanted = IdFilter.search(filter.get());
        matching.update(job -> databases.stream()
                .flatMap(database -> database.objects().stream())
                .filter(entry -> wanted.test(entry.name().toString()))
                .map(entry -> new ObjectRow(entry, known.get(entry.name())))
                .sorted(Comparator.comparing(
                        row -> BY_URGENCY.indexOf(requireNonNullElse(row.presence(), Presence.IDENTICAL))))
                .toList());
    }

    private void showStatement() {
        statement.clear();
        backup.get()
                .ifPresent(open -> objects.selected()
                        .map(ObjectRow::name)
                        .ifPresent(name -> statement.load(job -> open.definitionOf(name)
                                .create(Sql.of("?", name), null)
                                .text())));
    }
}
