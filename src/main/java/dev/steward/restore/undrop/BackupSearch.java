package dev.steward.restore.undrop;

import static java.util.Objects.requireNonNullElse;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupScope;
import dev.steward.archive.NamedRepository;
import dev.steward.archive.Repository;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Finds the backup that has the views of dropped tables. It gives up on a slow repository, because the server keeps the tables only for minutes. */
final class BackupSearch {
    private static final Duration LONGEST = Duration.ofSeconds(15);
    private static final int MOST_OPENED = 10;
    private static final Comparator<BackupInfo> OLDEST_FIRST =
            Comparator.comparing(info -> requireNonNullElse(info.startedAt(), Instant.EPOCH));

    private final List<DroppedTable> tables;
    private final Set<String> views;
    private final String serverId;
    private final Queue<Found> found = new ConcurrentLinkedQueue<>();

    /** The count is of the lost views that the backup has. */
    record Found(NamedRepository repository, Backup backup, long views) {}

    /** The views are those that the query log shows to be lost, as the log spells them. */
    BackupSearch(List<DroppedTable> tables, Set<String> views, String serverId) {
        this.tables = tables;
        this.views = views;
        this.serverId = serverId;
    }

    /** Of the backups that have the most of the lost views, the newest. The notes name what could not be read. */
    Noted<Optional<Found>> in(List<NamedRepository> repositories, Job job) {
        job.begin("Looking for materialized views in the backups");
        Duration left = DroppedTable.leastTimeLeft(tables);
        long end = System.nanoTime() + Math.min(LONGEST.toNanos(), left.toNanos() / 4);
        Job reading = Job.unwatched();
        var searches = new LinkedHashMap<NamedRepository, CompletableFuture<Void>>();
        repositories.forEach(one -> searches.put(one, Parallel.inBackground(() -> search(one, reading))));
        try {
            while (System.nanoTime() - end < 0 && !searches.values().stream().allMatch(CompletableFuture::isDone)) {
                job.pause();
            }
            var notes = new ArrayList<Note>();
            searches.forEach((repository, search) -> problemOf(search)
                    .ifPresent(problem -> notes.add(Note.warning("Repository " + repository.name()
                            + " was not searched for views to the end. " + problem))));
            return new Noted<>(
                    found.stream()
                            .max(Comparator.comparingLong(Found::views)
                                    .thenComparing(one -> one.backup.info(), OLDEST_FIRST)),
                    notes);
        } finally {
            reading.cancel();
        }
    }

    /** A backup that cannot be opened does not end the search, but is reported when it ends. */
    private void search(NamedRepository named, Job job) {
        Repository repository = named.open(job);
        List<BackupInfo> newest = repository.list(job).stream()
                .filter(BackupInfo::isComplete)
                .sorted(OLDEST_FIRST.reversed())
                .limit(MOST_OPENED)
                .toList();
        var failures = new ArrayList<Failure>();
        for (BackupInfo info : newest) {
            job.throwIfCancelled();
            try {
                Backup backup = repository.open(info.name(), job);
                if (tables.stream().anyMatch(table -> holds(backup, table))) {
                    long held = backup.tables().stream()
                            .filter(table -> views.contains(table.name().inQueryLog()))
                            .count();
                    found.add(new Found(named, backup, held));
                    if (held == views.size()) {
                        break;
                    }
                }
            } catch (Failure unreadable) {
                failures.add(unreadable);
            }
        }
        failures.stream().findFirst().ifPresent(Failure::raise);
    }

    /** Another server's table of the same name may have other views. */
    private boolean holds(Backup backup, DroppedTable table) {
        BackupScope scope = backup.coverage().scope();
        return backup.table(table.name())
                .filter(saved -> table.uuid().equals(saved.uuid())
                        || (scope != null && scope.serverId().equals(serverId)))
                .isPresent();
    }

    private static Optional<String> problemOf(CompletableFuture<Void> search) {
        return search.handle((done, failure) -> Optional.ofNullable(failure)
                        .map(thrown -> Failure.from(requireNonNullElse(thrown.getCause(), thrown))
                                .problem()))
                .getNow(Optional.of("It took too long."));
    }
}
