package dev.steward.backup;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.Repository;
import dev.steward.archive.UnfinishedBackup;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Secrets;
import dev.steward.text.Amounts;
import dev.steward.text.LineDiff;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which backups hold an object, and where it changed. */
public final class Timeline {
    private Timeline() {}

    public enum Event {
        FIRST,
        CHANGED,
        SAME,
        ABSENT,
        /** Not in a backup that is unfinished or of a selection, which says nothing about the server. */
        UNKNOWN,
        UNREADABLE
    }

    /**
     * What one backup holds of the object.
     *
     * @param detail the difference from the backup before that holds it, the whole statement for the first, or why it cannot be read
     */
    public record Point(BackupInfo backup, Event event, boolean rows, String detail) {
        public boolean holdsIt() {
            return event == Event.FIRST || event == Event.CHANGED || event == Event.SAME;
        }
    }

    private record Finding(BackupInfo backup, @Nullable Definition definition, boolean rows, String problem) {}

    /** Newest first. It opens every backup, but keeps none in memory. */
    public static List<Point> of(Repository repository, ObjectId id, Job job) {
        List<BackupInfo> backups = repository.list(job);
        job.begin("Looking for " + id, backups.size(), Progress.Unit.ITEMS);
        List<Finding> findings = Parallel.map(backups, 4, job, backup -> {
            Finding finding = find(repository, backup, id, job.subJob(progress -> job.advance(0)));
            job.advance(1);
            return finding;
        });
        var points = new ArrayDeque<Point>();
        Definition before = null;
        for (int index = findings.size() - 1; index >= 0; index--) {
            Finding finding = findings.get(index);
            points.addFirst(pointOf(finding, before, id));
            before = finding.definition() != null ? finding.definition() : before;
        }
        return List.copyOf(points);
    }

    /** Fails if a backup could not be searched, or if none holds the object. */
    public static void requireFound(ObjectId id, List<Point> points) {
        List<String> unreadable = points.stream()
                .filter(point -> point.event() == Event.UNREADABLE)
                .map(Point::detail)
                .toList();
        if (!unreadable.isEmpty()) {
            throw new Failure(
                    Amounts.count(unreadable.size(), "backup") + " could not be searched.",
                    "The other backups are not affected.",
                    String.join("\n", unreadable));
        }
        if (points.stream().noneMatch(Point::holdsIt)) {
            throw new Failure("No backup holds " + id + ".", "Names are case-sensitive.");
        }
    }

    private static Point pointOf(Finding finding, @Nullable Definition before, ObjectId id) {
        Definition now = finding.definition();
        if (now == null) {
            BackupInfo backup = finding.backup();
            boolean hasEverything =
                    backup.isComplete() && backup.traits().selectionId().isEmpty();
            Event event =
                    !finding.problem().isEmpty() ? Event.UNREADABLE : hasEverything ? Event.ABSENT : Event.UNKNOWN;
            return new Point(backup, event, false, finding.problem());
        }
        Event event = before == null ? Event.FIRST : before.isEquivalentTo(now) ? Event.SAME : Event.CHANGED;
        String diff =
                event == Event.SAME ? "" : LineDiff.between(before == null ? "" : shown(before, id), shown(now, id));
        return new Point(finding.backup(), event, finding.rows(), diff);
    }

    private static String shown(Definition definition, ObjectId id) {
        return Secrets.masked(definition.create(id.sql(), null).text());
    }

    private static Finding find(Repository repository, BackupInfo info, ObjectId id, Job job) {
        try {
            Backup backup = repository.open(info.name(), job);
            boolean rows = id.isTable()
                    && backup.table(id.table()).filter(backup::holdsRowsOf).isPresent();
            return new Finding(info, backup.holds(id) ? backup.definitionOf(id) : null, rows, "");
        } catch (Cancelled cancelled) {
            throw cancelled;
        } catch (UnfinishedBackup unknown) {
            return new Finding(info, null, false, "");
        } catch (Failure failure) {
            return new Finding(info, null, false, failure.problem());
        }
    }
}
