package dev.steward.restore.pipeline;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.CdcTables;
import dev.steward.ingest.table.CdcTool;
import dev.steward.journal.Note;
import dev.steward.rows.ManyTables;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Times;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Says from when the source of a restored CDC table must be replayed. */
final class CdcReplay {
    private CdcReplay() {}

    /** The tables among these that a known CDC tool writes. */
    static List<CdcTable> among(List<TableName> restored, Session session) {
        Set<TableName> names = Set.copyOf(restored);
        List<String> databases =
                restored.stream().map(TableName::database).distinct().toList();
        return CdcTables.in(databases, session).stream()
                .filter(table -> table.tool() != CdcTool.UNKNOWN && names.contains(table.name()))
                .toList();
    }

    /** A table that has not gone back has kept its newer rows, so it needs a replay only if some of those were lost too. */
    static List<Note> notesOn(
            List<CdcTable> tables, Set<TableName> wentBack, @Nullable Backup backup, Session session) {
        Function<CdcTable, String> advice =
                adviceOn(tables, backup == null ? null : backup.info().startedAt(), session);
        return tables.stream()
                .map(table -> wentBack.contains(table.name())
                        ? Note.warning(table.name() + " is written by "
                                + table.tool().title() + ", which does not send the changes since the backup again. "
                                + advice.apply(table))
                        : Note.info(
                                table.name() + " is written by " + table.tool().title()
                                        + ", and has kept its newer rows. It needs a replay only if changes that arrived after the backup were lost too. "
                                        + "In that case: " + advice.apply(table)))
                .toList();
    }

    private static Function<CdcTable, String> adviceOn(
            List<CdcTable> tables, @Nullable Instant start, Session session) {
        if (start == null) {
            return table -> "Replay the source from before the backup was made.";
        }
        Map<CdcTable, Instant> changed = newest(CdcTable::changedAt, tables, start, session);
        Map<CdcTable, Instant> arrived = newest(
                CdcTable::arrivedAt,
                tables.stream().filter(table -> !changed.containsKey(table)).toList(),
                start,
                session);
        return table -> changed.containsKey(table)
                ? "Replay the source from " + Times.exact(requireNonNull(changed.get(table)))
                        + " or earlier. That is when the backup's newest change was made at the source."
                : "Replay the source from " + Times.exact(arrived.getOrDefault(table, start))
                        + ", minus the lag that the pipeline had at that time.";
    }

    /** Rows that arrived after the backup began do not count, because the pipeline may already be writing into the restored table. */
    private static Map<CdcTable, Instant> newest(
            Function<CdcTable, Optional<Sql>> time, List<CdcTable> tables, Instant start, Session session) {
        Session reading = session.patiently().preferring(Map.of("final", "0"));
        var newest = new HashMap<CdcTable, Instant>();
        for (int from = 0; from < tables.size(); from += ManyTables.SCANNED_AT_ONCE) {
            var queries = new HashMap<CdcTable, Sql>();
            String newestBefore = "SELECT toInt64(ifNull(max(?), 0)) AS steward_newest FROM ? WHERE ? <= ?";
            for (CdcTable table : tables.subList(from, Math.min(tables.size(), from + ManyTables.SCANNED_AT_ONCE))) {
                time.apply(table)
                        .map(millis -> Sql.of(
                                newestBefore,
                                millis,
                                table.name(),
                                table.arrivedAt().orElse(millis),
                                start.toEpochMilli()))
                        .ifPresent(query -> queries.put(table, query));
            }
            Map<CdcTable, List<Long>> together = ServerFailure.unlessRejected(
                            () -> reading.listEach(queries, row -> row.number("steward_newest")))
                    .orElse(Map.of());
            queries.forEach((table, query) -> Optional.ofNullable(together.get(table))
                    .flatMap(found -> found.stream().findFirst())
                    .or(() -> ServerFailure.unlessDenied(() -> reading.number(query)))
                    .filter(millis -> millis > 0)
                    .ifPresent(
                            millis -> newest.put(table, Instant.ofEpochMilli(Math.min(millis, start.toEpochMilli())))));
        }
        return newest;
    }
}
