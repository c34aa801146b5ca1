package dev.steward.ui.repair;

import static java.util.stream.Collectors.joining;

import dev.steward.activity.Statement;
import dev.steward.activity.Statements;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Note;
import dev.steward.repair.RowCounts;
import dev.steward.repair.RowDiff;
import dev.steward.repair.Verdict;
import dev.steward.schema.ObjectId;
import dev.steward.table.Dependents;
import dev.steward.text.Times;
import dev.steward.text.Words;
import dev.steward.ui.model.Messages;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A comparison as the dialog shows it. It has only the partitions that differ. */
public record ShownDiff(
        RowDiff diff, List<RowDiff.PartitionCounts> partitions, RowCounts total, List<Note> notes, boolean feedsViews) {
    private static final int DELETES = 4;

    static ShownDiff of(RowDiff diff, Session session) {
        List<RowDiff.PartitionCounts> partitions = diff.count(session.server(), session.job());
        return new ShownDiff(
                diff,
                partitions.stream()
                        .filter(partition -> !partition.counts().differing().isEmpty())
                        .toList(),
                RowDiff.totalOf(partitions),
                notesOn(diff, session),
                new Dependents(session, Set.of())
                        .anyFiresOn(ObjectId.of(diff.request().table())));
    }

    /** Those that occur. The rows that an undelete leaves alone are of no interest. */
    public List<Verdict> verdicts() {
        return Stream.of(Verdict.values())
                .filter(verdict -> total.of(verdict) > 0
                        && (verdict != Verdict.ADDED || diff.request().backup() != null))
                .toList();
    }

    /** The dropped columns, unless the user has chosen columns. They are compared only on request. */
    List<String> droppedColumns() {
        return diff.request().backup() != null && diff.request().columns().isEmpty()
                ? diff.columns().dropped()
                : List.of();
    }

    /** Some deletes were meant, so an undelete shows the statements. */
    private static List<Note> notesOn(RowDiff diff, Session session) {
        if (diff.request().backup() == null) {
            Statements known = Statements.of(diff.request().table(), session);
            List<String> deletes = known.all().stream()
                    .filter(Statement::masksRows)
                    .map(delete -> Words.listed(Times.exact(delete.startedAt()), delete.user(), delete.summary()))
                    .toList();
            return deletes.isEmpty()
                    ? known.gaps()
                    : List.of(Note.warning(Messages.of(
                            "repair.someDeletesWereMeant",
                            Stream.concat(
                                            deletes.stream().limit(DELETES),
                                            Stream.of(Messages.of("repair.earlierDeletes", deletes.size() - DELETES))
                                                    .filter(any -> deletes.size() > DELETES))
                                    .collect(joining("\n")))));
        }
        String columnsChanged = String.join(" ", diff.columns().inWords());
        return Stream.concat(
                        Stream.of(Note.info(columnsChanged)).filter(any -> !columnsChanged.isEmpty()),
                        diff.notes().stream().map(note -> Note.warning(note.text())))
                .toList();
    }
}
