package dev.steward.ui.tables;

import static java.util.Objects.requireNonNull;

import dev.steward.activity.RepositoryTables;
import dev.steward.activity.SavedTable;
import dev.steward.activity.UnreadBackups;
import dev.steward.archive.Repository;
import dev.steward.backup.repository.SavedRepositories.Named;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.profile.Secret;
import dev.steward.ui.backups.Repositories;
import dev.steward.ui.backups.RepositoryContext;
import dev.steward.ui.command.BackupSource;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.screen.ScreenContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;

/** Reads the tables in every repository, each on its own, so that a slow or unreachable repository holds up no other. */
final class RepositoryReadings {
    /**
     * @param reading the names of the repositories that have not answered yet
     */
    record State(List<RepositoryTables> read, List<String> reading, List<UnreadBackups> gaps) {}

    private final ScreenContext context;
    private final Repositories repositories;

    private final Map<Named, Loadable<RepositoryTables>> readings = new LinkedHashMap<>();
    private final Map<Named, RepositoryTables> latest = new ConcurrentHashMap<>();
    private final ObjectProperty<State> state = new SimpleObjectProperty<>(new State(List.of(), List.of(), List.of()));
    private final ObservableValue<List<Named>> offered;
    private List<Named> scheduled = List.of();

    /** Nothing is read, and no keychain is opened, before a page has asked for it. */
    private boolean wanted;

    RepositoryReadings(ScreenContext context, Repositories repositories) {
        this.context = context;
        this.repositories = repositories;

        offered = repositories.offered();
        offered.addListener((property, old, current) -> {
            if (wanted) {
                refresh();
            }
        });
        // The Backups page opens its repository again after each backup. A reading that is under way may have missed
        // that backup.
        repositories.open().onChange(opened -> {
            if (wanted && opened != null) {
                Optional.ofNullable(readings.get(repositories.currentProperty().get()))
                        .filter(reading -> reading.isLoading())
                        .ifPresent(Loadable::retry);
                refresh();
            }
        });
    }

    /** Also reads the repositories of schedules, which need not be saved ones. */
    void include(List<Named> ofSchedules) {
        scheduled = ofSchedules;
    }

    ObservableValue<State> state() {
        return state;
    }

    /** The saved repositories, and the one that is open on the Backups page, with any key that was typed in there. */
    List<Named> all() {
        var byPlace = new LinkedHashMap<String, Named>();
        Stream.of(
                        Stream.ofNullable(repositories.currentProperty().get()),
                        offered.getValue().stream(),
                        scheduled.stream())
                .flatMap(some -> some)
                .forEach(named -> byPlace.putIfAbsent(RepositoryContext.placeOf(named.place()), named));
        return List.copyOf(byPlace.values());
    }

    void refresh() {
        wanted = true;
        List<Named> all = all();
        List<Named> gone =
                readings.keySet().stream().filter(named -> !all.contains(named)).toList();
        gone.forEach(named -> requireNonNull(readings.remove(named)).clear());
        latest.keySet().retainAll(all);
        for (Named named : all) {
            Loadable<RepositoryTables> reading = readings.computeIfAbsent(named, absent -> {
                Loadable<RepositoryTables> created = context.loadable();
                created.loadingProperty().addListener((property, old, loading) -> publish());
                return created;
            });
            if (!reading.isLoading()) {
                reading.update(job -> read(named, job));
            }
        }
        publish();
    }

    Optional<BackupSource> sourceOf(SavedTable saved) {
        return all().stream()
                .filter(named -> Optional.ofNullable(latest.get(named)).stream()
                        .flatMap(RepositoryTables::tables)
                        .anyMatch(other -> other.repositoryName().equals(saved.repositoryName())
                                && other.repository()
                                        .location()
                                        .equals(saved.repository().location())))
                .findFirst()
                .map(named ->
                        BackupSource.of(named.place()).named(saved.backup().name()));
    }

    boolean isReading() {
        return readings.values().stream().anyMatch(reading -> reading.isLoading());
    }

    /** For any thread. */
    Repository open(Named named, Job job) {
        Map<String, String> environment = repositories.environmentFor(named.place());
        return named.place()
                .open(environment, job)
                .withArchivePassword(new Secret(environment.getOrDefault(Repository.ARCHIVE_PASSWORD_VARIABLE, "")));
    }

    /** For any thread. */
    RepositoryTables read(Named named, Job job) {
        RepositoryTables tables = RepositoryTables.read(named.name(), open(named, job), latest.get(named), job);
        latest.put(named, tables);
        return tables;
    }

    private void publish() {
        var read = new ArrayList<RepositoryTables>();
        var reading = new ArrayList<String>();
        var gaps = new ArrayList<UnreadBackups>();
        Optional.ofNullable(repositories.damage().get())
                .ifPresent(damage -> gaps.add(new UnreadBackups(damage.problem(), null, false)));
        readings.forEach((named, loadable) -> {
            Failure failure = loadable.failureProperty().get();
            loadable.get().ifPresent(tables -> {
                read.add(tables);
                gaps.addAll(tables.gaps());
            });
            if (failure != null) {
                gaps.add(UnreadBackups.ofRepository(named.name(), failure));
            } else if (loadable.get().isEmpty()) {
                reading.add(named.name());
            }
        });
        state.set(new State(read, reading, gaps));
    }
}
