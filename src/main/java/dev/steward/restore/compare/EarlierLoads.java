package dev.steward.restore.compare;

import static java.util.stream.Collectors.groupingBy;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.facts.LoadMode;
import dev.steward.restore.history.RecordedExchanges;
import dev.steward.restore.history.RecordedLoad;
import dev.steward.restore.history.UnfinishedEntries;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Constraints;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.TableEngine;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the journal knows of rows that have been restored on a server, or begun to be. It is read when first needed. */
final class EarlierLoads {
    private final Journal journal;
    private final Session session;
    private Journal.@Nullable Contents contents;
    private @Nullable Map<String, List<RecordedLoad>> byIdentity;

    EarlierLoads(Journal journal, Session session) {
        this.journal = journal;
        this.session = session;
    }

    /** The latest that brought these rows into this live table. */
    Optional<RecordedLoad> into(FoundTable live, RowLoad load) {
        return of(live.name(), load)
                .filter(staging -> load.mode() == LoadMode.APPEND || !staging.isFor(LoadMode.APPEND))
                .filter(staging -> staging.hasReached(live, session))
                .findFirst();
    }

    /** A table that has some of these rows, and from which whatever else it has can be removed. */
    Optional<RecordedLoad> resumable(TableName name, RowLoad load) {
        return of(name, load)
                .findFirst()
                .filter(staging -> staging.entry().status() != JournalEntry.Status.DONE && staging.isFor(load.mode()))
                .filter(staging -> !mayHaveBeenLive(staging))
                .filter(staging -> TableEngine.of(load.storage()).isMergeTree()
                        && !load.partitions().contains(""))
                .filter(staging -> !finishedBy(staging).isEmpty())
                .filter(staging -> staging.lying(session)
                        .filter(found -> found.attached()
                                && Presence.of(
                                                Constraints.without(found.definition()),
                                                () -> Constraints.without(load.storage()),
                                                new LiveSchema(session))
                                        == Presence.IDENTICAL)
                        .isPresent())
                .filter(staging -> isTrustworthy(staging, load));
    }

    Map<String, SavedPartition> finishedBy(RecordedLoad staging) {
        return staging.ledger(journal).finished();
    }

    boolean isUnfinished(RecordedLoad staging) {
        return UnfinishedEntries.in(contents(), session.serverId()).contains(staging.entry());
    }

    /** After a swap of its own that was cut off, it lies aside only if that did not happen, or a later entry has swapped back. */
    private boolean mayHaveBeenLive(RecordedLoad staging) {
        List<JournalEntry> all = contents().entries();
        return !contents().unreadable().isEmpty()
                || RecordedExchanges.haveHappened(staging.site().aside(), all)
                || RecordedExchanges.mayHaveBegun(staging.site().aside(), all.subList(0, all.indexOf(staging.entry())));
    }

    private Journal.Contents contents() {
        if (contents == null) {
            contents = journal.read();
        }
        return contents;
    }

    /** Under another time zone a piece may spread over other partitions. A restart can lose parts, which only a count would show. */
    private boolean isTrustworthy(RecordedLoad staging, RowLoad load) {
        if (Stream.of("SELECT ON system.processes", "SELECT ON system.parts")
                        .map(Sql::of)
                        .anyMatch(session::lacksGrant)
                || session.lacksGrant(Sql.of("ALTER DELETE ON ?", staging.site().aside()))) {
            return false;
        }
        boolean countable = !Rows.areThinnedByMerges(load.storage()) && !Ttls.anyIn(load.storage());
        long age = Duration.between(staging.entry().startedAt(), Instant.now()).toSeconds();
        return session.list(
                        Sql.of("SELECT serverTimeZone() AS zone, toInt64(uptime()) AS seconds"),
                        row -> (load.timeZone().isEmpty() || load.timeZone().equals(row.string("zone")))
                                && (countable || row.number("seconds") >= age))
                .get(0);
    }

    /** Newest first. */
    private Stream<RecordedLoad> of(TableName name, RowLoad load) {
        if (byIdentity == null) {
            byIdentity = contents().entries().stream()
                    .filter(entry -> entry.origin().serverId().equals(session.serverId())
                            && entry.status() != JournalEntry.Status.RUNNING
                            && !contents().isUndone(entry))
                    .flatMap(entry -> RecordedLoad.allOf(entry).stream())
                    .collect(groupingBy(RecordedLoad::identity));
        }
        return byIdentity.getOrDefault(load.identity(), List.of()).stream()
                .filter(staging -> staging.site().name().equals(name));
    }
}
