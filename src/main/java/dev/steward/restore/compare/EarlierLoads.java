package dev.steward.restore.compare;

import static java.util.stream.Collectors.groupingBy;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.facts.LoadMode;
import dev.steward.restore.history.LoadLedger;
import dev.steward.restore.history.RecordedExchanges;
import dev.steward.restore.history.RecordedLoad;
import dev.steward.restore.history.UnfinishedEntries;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Constraints;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the journal knows of rows that have been restored on a server, or begun to be. It is read when first needed. */
final class EarlierLoads {
    private final Journal journal;
    private final Session session;
    private final Map<UUID, Map<String, Map<String, SavedPartition>>> ledgers = new HashMap<>();
    private Journal.@Nullable Contents contents;
    private @Nullable Map<String, List<RecordedLoad>> byIdentity;

    EarlierLoads(Journal journal, Session session) {
        this.journal = journal;
        this.session = session;
    }

    /** The latest load that brought these rows into this live table. */
    Optional<RecordedLoad> into(FoundTable live, RowLoad load) {
        return of(live.name(), load)
                .filter(recorded -> load.mode() == LoadMode.APPEND || !recorded.isFor(LoadMode.APPEND))
                .filter(recorded -> recorded.hasReached(live, session))
                .findFirst();
    }

    /** A staged table that has some of these partitions complete, and from which the incomplete ones can be removed. */
    Optional<RowLoad.Resumed> resumable(TableName name, RowLoad load) {
        return of(name, load)
                .findFirst()
                .filter(recorded ->
                        recorded.entry().status() != JournalEntry.Status.DONE && recorded.isFor(load.mode()))
                .filter(recorded -> !mayHaveBeenLive(recorded))
                .filter(recorded ->
                        load.storage().isMergeTree() && !load.partitions().contains(""))
                .filter(recorded -> !finishedBy(recorded).isEmpty())
                .filter(recorded -> recorded.findStaged(session)
                        .filter(found -> canTake(load, found))
                        .isPresent())
                .filter(recorded -> isTrustworthy(recorded, load))
                .map(recorded -> new RowLoad.Resumed(recorded, finishedBy(recorded)));
    }

    Map<String, SavedPartition> finishedBy(RecordedLoad recorded) {
        return ledgers.computeIfAbsent(recorded.facts().ledger(), id -> LoadLedger.finishedByTable(journal.ledger(id)))
                .getOrDefault(recorded.names().aside().table(), Map.of());
    }

    boolean isUnfinished(RecordedLoad recorded) {
        return UnfinishedEntries.in(contents(), session.serverId()).contains(recorded.entry());
    }

    /** A staged table that was ever swapped in may hold the user's rows, so a restore must not drop partitions from it. */
    private boolean mayHaveBeenLive(RecordedLoad recorded) {
        List<JournalEntry> all = contents().entries();
        return !contents().unreadable().isEmpty()
                || RecordedExchanges.haveHappened(recorded.names().aside(), all)
                || RecordedExchanges.mayHaveBegun(
                        recorded.names().aside(), all.subList(0, all.indexOf(recorded.entry())));
    }

    private boolean canTake(RowLoad load, FoundTable staged) {
        Definition bare = Constraints.without(staged.definition());
        return staged.attached()
                && Presence.areAlike(bare, Constraints.without(load.storage()), new LiveSchema(session));
    }

    private Journal.Contents contents() {
        if (contents == null) {
            contents = journal.read();
        }
        return contents;
    }

    /** Under another time zone a piece may spread over other partitions. A restart can lose parts, which only a count would show. */
    private boolean isTrustworthy(RecordedLoad recorded, RowLoad load) {
        if (Stream.of("SELECT ON system.processes", "SELECT ON system.parts")
                        .map(Sql::of)
                        .anyMatch(session::lacksGrant)
                || session.lacksGrant(
                        Sql.of("ALTER DELETE ON ?", recorded.names().aside()))) {
            return false;
        }
        boolean countable = !Rows.areThinnedByMerges(load.storage()) && !Ttls.anyIn(load.storage());
        long age = Duration.between(recorded.entry().startedAt(), Instant.now()).toSeconds();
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
                .filter(recorded -> recorded.names().name().equals(name));
    }
}
