package dev.steward.restore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Step;
import dev.steward.journal.StepRecord;
import dev.steward.json.JsonWriter;
import dev.steward.rows.PartList;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts the rows of a staged table in the place of a live table's, while writers go on. It swaps the two tables, or moves
 * partitions in and out of the live one. Rows that were inserted during the work leave with the old ones, and are then carried
 * back. An undo is a replacement too, in the other direction. Each step finds out on the server what is left for it to do.
 *
 * @param site the object that the user knows, and where the staged table lies
 * @param holder the table that has the rows: that object, or its inner table
 * @param partitions null for a swap; none for all that the table has
 * @param baseline together they have the rows that are to leave. The first is there until the later rows are back.
 * @param acceptsLoss whether later rows may stay aside where they cannot be told from the old ones
 */
record Replacement(
        WorkTables work,
        SwapNames site,
        TableName holder,
        DeactivationState outgoing,
        DeactivationState incoming,
        @Nullable List<String> partitions,
        LiveRows liveRows,
        List<TableName> baseline,
        boolean acceptsLoss) {
    enum LiveRows {
        /** One of the two tables holds none that could be carried. */
        NONE,
        LEAVE,
        /** The staged table is filled from the snapshot. */
        KEPT;

        static LiveRows between(Definition live, Definition staged, boolean kept) {
            return Stream.of(live, staged)
                            .allMatch(table -> table.kind() == ObjectKind.TABLE && Rows.canBeSelected(table))
                    ? (kept ? KEPT : LEAVE)
                    : NONE;
        }
    }

    static boolean isRecordedIn(StepRecord step) {
        return step.kind().equals(ExchangeTables.KIND) || step.kind().equals(ReplacePartitions.KIND);
    }

    /** One that tells the old rows by a snapshot of its own. */
    static Replacement of(
            SwapNames site,
            FoundTable live,
            DeactivationState incoming,
            @Nullable List<String> partitions,
            LiveRows liveRows,
            boolean acceptsLoss) {
        return of(new WorkTables(UUID.randomUUID()), site, live, incoming, partitions, liveRows, acceptsLoss);
    }

    static Replacement of(
            WorkTables work,
            SwapNames site,
            FoundTable live,
            DeactivationState incoming,
            @Nullable List<String> partitions,
            LiveRows liveRows,
            boolean acceptsLoss) {
        return new Replacement(
                work,
                site,
                live.name(),
                DeactivationState.of(live.definition()),
                incoming,
                partitions,
                liveRows,
                liveRows == LiveRows.NONE ? List.of() : List.of(work.snapshot()),
                acceptsLoss);
    }

    /** A swap of format 1 has no work tables, and carried no later rows. */
    static Replacement fromJson(JsonNode facts) {
        SwapNames site = SwapNames.fromJson(facts);
        return new Replacement(
                new WorkTables(
                        facts.has("work")
                                ? UUID.fromString(facts.path("work").asText())
                                : UUID.nameUUIDFromBytes(site.aside().toString().getBytes(UTF_8))),
                site,
                new TableName(
                        site.name().database(),
                        facts.path("holder").asText(site.name().table())),
                DeactivationState.fromJson(facts.path("outgoing")),
                DeactivationState.fromJson(facts.path("incoming")),
                facts.has("partitions")
                        ? facts.path("partitions")
                                .valueStream()
                                .map(JsonNode::asText)
                                .toList()
                        : null,
                LiveRows.valueOf(facts.path("live_rows")
                        .asText(facts.path("carried").isEmpty() ? "none" : "kept")
                        .toUpperCase(Locale.ROOT)),
                facts.path("baseline")
                        .valueStream()
                        .map(name -> new TableName(AsideNames.DATABASE, name.asText()))
                        .toList(),
                facts.path("accepts_loss").asBoolean());
    }

    ObjectNode toJson() {
        ObjectNode facts = site.toJson()
                .put("work", work.id().toString())
                .put("holder", holder.table())
                .put("live_rows", liveRows.name().toLowerCase(Locale.ROOT))
                .put("accepts_loss", acceptsLoss);
        facts.set(
                "baseline",
                JsonWriter.strings(baseline.stream().map(TableName::table).toList()));
        if (partitions != null) {
            facts.set("partitions", JsonWriter.strings(partitions));
        }
        facts.set("outgoing", outgoing.toJson());
        return facts.set("incoming", incoming.toJson());
    }

    Replacement withBaseline(List<TableName> other) {
        return new Replacement(work, site, holder, outgoing, incoming, partitions, liveRows, other, acceptsLoss);
    }

    Replacement stagedAt(TableName other, UUID uuid) {
        return new Replacement(
                work,
                site.at(other),
                holder,
                outgoing,
                DeactivationState.known(uuid),
                partitions,
                liveRows,
                baseline,
                acceptsLoss);
    }

    boolean isSwap() {
        return partitions == null;
    }

    /** Where the old rows go. */
    TableName old() {
        return isSwap() ? site.aside() : work.replaced();
    }

    /** The partitions that it concerns; none for all. */
    List<String> scope() {
        return requireNonNullElse(partitions, List.of());
    }

    LiveRowsSnapshot snapshot() {
        return new LiveRowsSnapshot(work, holder, scope());
    }

    boolean hasSnapshot() {
        return baseline.contains(work.snapshot());
    }

    /** Whether old rows have left the live table. Without UUIDs that cannot be told. */
    boolean hasBegun(Session session) {
        return isSwap()
                ? outgoing.uuid() != null && outgoing.is(FoundTable.at(old(), session))
                : WorkTables.exists(old(), session);
    }

    /** Whether rows that belong in the live table may lie elsewhere. */
    boolean isHalfway(Session session) {
        return !baseline.isEmpty() && hasBegun(session) && WorkTables.exists(baseline.get(0), session);
    }

    /** The first step, which the guard's pause leads up to. */
    List<Step> takingSnapshot(Definition live, LiveGuard guard, Session session) {
        return takingSnapshot(live, null, guard, session);
    }

    /** With an earlier one to take over, if there is one. */
    List<Step> takingSnapshot(Definition live, @Nullable TableName earlier, LiveGuard guard, Session session) {
        if (!hasSnapshot()) {
            return List.of();
        }
        boolean inParts = TableEngine.of(live).isMergeTree();
        boolean leave = liveRows == LiveRows.LEAVE;
        if (inParts && (leave || !Rows.keepTheirValues(live))) {
            guard.pauseAtOnce(holder, session);
        }
        LiveRowsSnapshot.Shown shown = !leave
                ? null
                : inParts
                        ? new LiveRowsSnapshot.Shown(PartList.of(holder, scope(), session), 0)
                        : new LiveRowsSnapshot.Shown(new PartList(List.of()), Rows.countIn(holder, live, session));
        return List.of(new TakeSnapshot(snapshot(), live, shown, earlier, acceptsLoss, guard.pause()));
    }

    /** Fills the staged table with the live rows, where those are kept. */
    Step carrying(Definition live, Definition staged) {
        return new CarryRows(
                site.name(),
                work.snapshot(),
                site.aside(),
                Rows.sharedColumns(live, staged),
                Rows.areKeptAsInserted(staged));
    }

    /** The steps that follow once the staged table is complete. */
    List<Step> publishing(ReplacementPreconditions expected, LiveGuard guard) {
        Stream<Step> copying = Stream.<Step>of(new KeepRestoredRows(
                        work, site, TableEngine.of(expected.staged()).isMergeTree()))
                .filter(any -> !baseline.isEmpty());
        return Stream.concat(copying, steps(expected, expected.dictionaries(), guard).stream())
                .toList();
    }

    /** The steps that are left once it has begun. */
    List<Step> finishing(List<TableName> dictionaries, LiveGuard guard) {
        return steps(null, dictionaries, guard);
    }

    private List<Step> steps(
            @Nullable ReplacementPreconditions expected, List<TableName> dictionaries, LiveGuard guard) {
        guard.lock(holder);
        var steps = new ArrayList<Step>();
        var swap = new ExchangeTables(this, expected, guard.pause());
        steps.add(isSwap() ? swap : new ReplacePartitions(this, expected, guard.pause()));
        if (!baseline.isEmpty()) {
            steps.add(new CarryLateRows(this));
        }
        if (!dictionaries.isEmpty()) {
            steps.add(new ReloadDictionaries(site, dictionaries));
        }
        steps.add(hiding());
        swap.checkingViews().filter(any -> isSwap()).ifPresent(steps::add);
        return steps;
    }

    DetachAside hiding() {
        return isSwap()
                ? new DetachAside(site, outgoing, work)
                : new DetachAside(
                        new SwapNames(site.name(), old(), ""),
                        new DeactivationState(work.id(), "", Map.of(), "0"),
                        work);
    }
}
