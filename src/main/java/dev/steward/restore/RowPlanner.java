package dev.steward.restore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.SavedRows;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.Session;
import dev.steward.extract.RowSource;
import dev.steward.extract.ScratchEngine;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Journal;
import dev.steward.journal.Note;
import dev.steward.json.JsonWriter;
import dev.steward.rows.Partition;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableEngine;
import dev.steward.schema.Ttls;
import dev.steward.sql.TableName;
import dev.steward.storage.Digests;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Decides which rows come with each object, and whether the server has them already. */
final class RowPlanner {
    private final RestoreRequest request;

    private final ScratchEngine scratch;
    private final Session session;
    private final List<Note> notes;
    private final LossChecks losses;
    private final EarlierLoads earlier;
    private final List<HalfwayChanges.Begun> begun;
    private final List<String> undecided = new ArrayList<>();
    private final List<ObjectId> unloaded = new ArrayList<>();

    /** The changes that have begun are finished by the same plan. */
    RowPlanner(
            RestoreRequest request,
            Journal journal,
            List<HalfwayChanges.Begun> begun,
            ScratchEngine scratch,
            Session session,
            List<Note> notes) {
        this.begun = begun;
        this.request = request;

        this.scratch = scratch;
        this.session = session;
        this.notes = notes;
        losses = new LossChecks(request.options().acceptsLoss(), notes);
        earlier = new EarlierLoads(journal, session);
    }

    /** The views that come back without the rows that the backup has of them. */
    List<ObjectId> unloaded() {
        return unloaded;
    }

    RestoreItem withRows(RestoreItem object) {
        RowSource source = object.source().isTable() && !request.options().schemaOnly()
                ? RowSource.of(request.backup(), object.source().table(), scratch)
                        .orElse(null)
                : null;
        if (source == null
                || (object.definition().isRefreshable() && !object.definition().appendsOnRefresh())
                || mayRejoinAsView(object)) {
            if (choosesPartitionsOf(object)) {
                throw new Failure(
                        "Backup " + request.backup().name() + " holds no rows of " + object.source()
                                + " to choose partitions from.",
                        "Leave the partitions out.");
            }
            return object;
        }
        List<SavedPartition> slices = chosen(object, source);
        if (slices.isEmpty()) {
            boolean differs = object.presence() == Presence.IDENTICAL
                    && !isBeingFinished(object, "")
                    && !request.options().keepsLiveRows()
                    && !request.options().appends()
                    && liveRows(object) > 0;
            return differs ? object.with(Presence.OTHER_ROWS, null) : object;
        }
        source.unrestorable(slices).forEach(losses::require);
        considerPending(object, source.pending(slices));
        RestoreItem shaped =
                object.presence() == Presence.DIFFERENT && (request.options().appends() || choosesPartitionsOf(object))
                        ? fittedToLiveTable(object)
                        : request.options().removesTtls()
                                ? object.definedAs(Ttls.without(object.definition()), new LiveSchema(session))
                                : object;
        RowLoad load = loadFor(shaped, source, slices);
        if (shaped.presence() == Presence.IDENTICAL
                && (isBeingFinished(shaped, load.identity()) || isThere(shaped, load))) {
            return shaped;
        }
        if (load.mode() != RowLoad.Mode.APPEND && load.liveRows() > 0) {
            request.backup()
                    .savedRowsOf(object.source().table())
                    .filter(SavedRows::areKnownToBePartial)
                    .ifPresent(saved -> losses.require(
                            saved.warning() + " The restore would take them out of " + object.target() + "."));
        }
        if (shaped.presence() == Presence.DIFFERENT && load.mode() != RowLoad.Mode.WHOLE) {
            throw new Refusal(
                    "The backup's rows do not fit the live " + shaped.target() + ", which differs in: "
                            + String.join(
                                    "; ",
                                    ParsedDefinition.of(shaped.definition())
                                            .changesTo(ParsedDefinition.of(requireNonNull(shaped.live()))))
                            + ".",
                    Remedy.of("Restore it under another name, and copy what you need from there.", Action.OTHER_NAME));
        }
        return shaped.with(
                shaped.presence() == Presence.IDENTICAL ? Presence.OTHER_ROWS : shaped.presence(),
                load.resuming(earlier.resumable(
                                shaped.target().table(),
                                load,
                                request.backup().rows().timeZone())
                        .orElse(null)));
    }

    /** Only once all tables have been looked at, because the user's answer holds for them all. */
    void requireChoiceOnPending() {
        if (!undecided.isEmpty()) {
            throw new Refusal(
                    String.join("\n", undecided),
                    Remedy.of(
                            "The mutation may be the accident. Restore the rows without it, or apply it to the rows that it had yet to reach.",
                            Action.SKIP_PENDING,
                            Action.APPLY_PENDING));
        }
    }

    private void considerPending(RestoreItem object, List<PendingMutation> pending) {
        if (pending.isEmpty()) {
            return;
        }
        String found = "At the backup, " + object.source() + " was waiting for: "
                + pending.stream().map(PendingMutation::inWords).collect(joining("; ")) + ".";
        if (request.options().ifPending() == RestoreOptions.IfPending.APPLY) {
            notes.add(
                    Note.info(
                            found
                                    + " It is applied to the rows that it had yet to reach. Any clock or other table that it reads is taken as it is now."));
        } else if (request.options().ifPending() == RestoreOptions.IfPending.SKIP) {
            notes.add(Note.info(found + " The rows that it had yet to reach come back unchanged."));
        } else {
            undecided.add(found);
        }
    }

    /** A table that has only gained columns, indices, settings or the like since the backup can still take its rows. */
    private RestoreItem fittedToLiveTable(RestoreItem object) {
        Definition saved = object.definition();
        Definition live = requireNonNull(object.live());
        if (saved.kind() != ObjectKind.TABLE
                || live.kind() != ObjectKind.TABLE
                || !Rows.areMergedAlike(saved, live)
                || !Rows.storedTypes(live)
                        .entrySet()
                        .containsAll(Rows.storedTypes(saved).entrySet())) {
            return object;
        }
        List<String> added = Rows.storedColumns(live).stream()
                .filter(column -> !Rows.storedColumns(saved).contains(column))
                .toList();
        notes.add(Note.info(object.target()
                + " has been altered since the backup, and keeps the definition that it has now."
                + (added.isEmpty()
                        ? ""
                        : " The restored rows get the defaults of the newer columns: " + Amounts.some(added) + ".")));
        return object.definedAs(live, new LiveSchema(session));
    }

    private RowLoad loadFor(RestoreItem object, RowSource source, List<SavedPartition> slices) {
        RowLoad.Mode mode = object.live() == null
                ? RowLoad.Mode.WHOLE
                : request.options().appends()
                        ? RowLoad.Mode.APPEND
                        : choosesPartitionsOf(object) ? RowLoad.Mode.PARTITIONS : RowLoad.Mode.WHOLE;
        Definition storage = object.definition();
        if (storage.kind() != ObjectKind.TABLE) {
            Definition inner = Replication.fit(source.storage(), request.engines(), null, false);
            storage = request.options().removesTtls() ? Ttls.without(inner) : inner;
        }
        BackupInfo backup = request.backup().info();
        ObjectNode origin = JsonWriter.object()
                .put("backup", backup.name())
                .put("started", String.valueOf(backup.started()))
                .put("table", object.source().toString())
                .set("slices", JsonWriter.array(slices, SavedPartition::toJson));
        List<PendingMutation> applied =
                request.options().ifPending() == RestoreOptions.IfPending.APPLY ? source.pending(slices) : List.of();
        if (!applied.isEmpty()) {
            origin.put("pending", "apply");
        }
        String identity = Digests.sha256Of(JsonWriter.compact(origin).getBytes(UTF_8));
        boolean lostReplica = object.live() == null
                && !object.isCopy()
                && TableEngine.of(storage).family() == TableEngine.Family.REPLICATED;
        long liveRows = object.live() == null
                ? 0
                : mode == RowLoad.Mode.PARTITIONS
                        ? Rows.count(
                                Rows.holderOf(object.target().table(), object.live()),
                                slices.stream().map(SavedPartition::partition).toList(),
                                session)
                        : liveRows(object);
        return new RowLoad(source, slices, mode, storage, applied, identity, lostReplica, liveRows, null);
    }

    private boolean isBeingFinished(RestoreItem object, String identity) {
        return begun.stream()
                .anyMatch(change -> change.name().equals(object.target().table())
                        && change.source().equals(identity));
    }

    private boolean isThere(RestoreItem object, RowLoad load) {
        Definition live = requireNonNull(object.live());
        TableName name = object.target().table();
        TableName holder = Rows.holderOf(name, live);
        Optional<RecordedLoad> arrived = earlier.into(object.liveObject(), load);
        String mark = arrived.map(RecordedLoad::markAfterwards).orElse("");
        boolean unfinished = arrived.filter(earlier::isUnfinished).isPresent();
        // A mark can miss a change, so whoever asks to replace gets proof, unless this goes on with an unfinished run.
        if (!mark.isEmpty()
                && (unfinished || !request.options().replaces())
                && mark.equals(Rows.factsOf(name, live, session).get("mark"))) {
            return true;
        }
        // That run was cut off when it had put them in place. Writers may have added to them since, and those rows are
        // to stay.
        if (unfinished
                && (mark.isEmpty() || Rows.mutationIn(mark) == Rows.mutationIn(Rows.mark(holder, live, session)))) {
            return load.liveRows()
                    >= (Rows.areKeptAsInserted(load.storage())
                            ? SavedPartition.rowsIn(
                                    earlier.finishedBy(arrived.orElseThrow()).values())
                            : 1);
        }
        if (load.mode() != RowLoad.Mode.APPEND) {
            UUID origin = request.backup()
                    .table(object.source().table())
                    .map(TableEntry::uuid)
                    .orElse(null);
            return load.applied().isEmpty()
                    && SameRows.areIn(
                            holder,
                            load.countedAs(arrived.map(earlier::finishedBy).orElse(Map.of())),
                            origin != null && origin.equals(live.uuid())
                                    ? request.backup().info().endedAt()
                                    : null,
                            session);
        }
        boolean overlap = Partition.allOf(holder, session)
                .filter(all -> TableEngine.of(live).isMergeTree())
                .map(all -> all.stream()
                        .map(Partition::id)
                        .anyMatch(id -> load.partitions().contains(id)
                                || load.partitions().contains("")))
                .orElseGet(() -> load.liveRows() > 0);
        if (overlap && arrived.isPresent()) {
            losses.require("These rows have been restored into " + name + " before, so it may then have them twice.");
        } else if (overlap && Rows.areMerged(live)) {
            losses.require(LossChecks.ofAppendingByKey(name));
        } else if (overlap) {
            notes.add(
                    losses.accepted()
                            ? Note.risk(
                                    name
                                            + " has rows where these go. A row that is both there and in the backup will be there twice.")
                            : Note.info(
                                    name
                                            + " has rows where these go. Once the backup's rows are loaded, Steward compares the two, and appends nothing if any row is there already."));
        }
        return false;
    }

    private List<SavedPartition> chosen(RestoreItem object, RowSource source) {
        if (!choosesPartitionsOf(object)) {
            return source.slices();
        }
        Map<String, SavedPartition> byName = new HashMap<>();
        source.slices().stream()
                .filter(slice -> !slice.partition().isEmpty())
                .forEach(slice -> byName.put(slice.partition(), slice));
        List.copyOf(byName.values()).forEach(slice -> byName.putIfAbsent(slice.label(), slice));
        List<String> unknown = request.partitions().stream()
                .filter(name -> name.isEmpty() || !byName.containsKey(name))
                .sorted()
                .toList();
        if (!unknown.isEmpty()) {
            throw new Failure(
                    "Backup " + request.backup().name() + " has no partition " + Amounts.some(unknown) + " of "
                            + object.source() + ".",
                    byName.isEmpty()
                            ? "Its rows are not saved by partition."
                            : "It has "
                                    + Amounts.some(source.slices().stream()
                                            .map(SavedPartition::partition)
                                            .toList()) + ".");
        }
        Set<SavedPartition> named =
                request.partitions().stream().map(byName::get).collect(toSet());
        return source.slices().stream().filter(named::contains).toList();
    }

    private boolean choosesPartitionsOf(RestoreItem object) {
        return !request.partitions().isEmpty()
                && object.source().isTable()
                && request.objects().contains(object.source());
    }

    private long liveRows(RestoreItem object) {
        return object.liveObject().rows(session);
    }

    /** Whether its inner table has peers shows only once the view is live, which is too late to load it safely. */
    private boolean mayRejoinAsView(RestoreItem object) {
        boolean may = object.definition().kind() == ObjectKind.MATERIALIZED_VIEW
                && object.live() == null
                && !object.isCopy()
                && TableEngine.of(object.definition()).family() == TableEngine.Family.REPLICATED
                && !Replication.isFoundByUuid(TableEngine.of(object.definition()));
        if (may) {
            unloaded.add(object.target());
        }
        return may;
    }
}
