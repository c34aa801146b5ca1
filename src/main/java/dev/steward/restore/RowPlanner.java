package dev.steward.restore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.BackupSummary;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.Session;
import dev.steward.extract.RowSource;
import dev.steward.extract.ScratchEngine;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.journal.Journal;
import dev.steward.journal.Note;
import dev.steward.journal.Step;
import dev.steward.rows.Partition;
import dev.steward.rows.RowCheck;
import dev.steward.rows.Rows;
import dev.steward.rows.Slice;
import dev.steward.schema.Anatomy;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.schema.Ttls;
import dev.steward.sql.TableName;
import dev.steward.sql.Tokenizer;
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
    private final Losses losses;
    private final EarlierLoads earlier;
    private final List<Step> finishing = new ArrayList<>();

    RowPlanner(RestoreRequest request, Journal journal, ScratchEngine scratch, Session session, List<Note> notes) {
        this.request = request;

        this.scratch = scratch;
        this.session = session;
        this.notes = notes;
        losses = new Losses(request.allows(RestoreRequest.Consent.LOSS), notes);
        earlier = new EarlierLoads(journal, session);
    }

    /** What completes an earlier run of this same restore. */
    List<Step> finishing() {
        return finishing;
    }

    Wanted withRows(Wanted object) {
        RowSource source = object.source().isTable() && !request.allows(RestoreRequest.Consent.SCHEMA_ONLY)
                ? RowSource.of(request.backup(), object.source().table(), scratch)
                        .orElse(null)
                : null;
        if (source == null || isMadeAnewByRefresh(object.definition()) || mayRejoinAsView(object)) {
            if (choosesPartitionsOf(object)) {
                throw new Failure(
                        "Backup " + request.backup().name() + " holds no rows of " + object.source()
                                + " to choose partitions from.",
                        "Leave the partitions out.");
            }
            return object;
        }
        List<Slice> slices = chosen(object, source);
        if (slices.isEmpty()) {
            boolean differs = object.presence() == Presence.IDENTICAL
                    && !request.allows(RestoreRequest.Consent.KEEP_ROWS)
                    && !request.allows(RestoreRequest.Consent.APPEND)
                    && liveRows(object) > 0;
            return differs ? object.with(Presence.OTHER_ROWS, null) : object;
        }
        source.unrestorable(slices).forEach(losses::require);
        Wanted shaped = request.allows(RestoreRequest.Consent.NO_TTL)
                ? object.definedAs(Ttls.without(object.definition()), new LiveSchema(session))
                : object;
        Load load = loadFor(shaped, source, slices);
        if (shaped.presence() == Presence.IDENTICAL && isThere(shaped, load)) {
            return shaped;
        }
        if (shaped.presence() == Presence.DIFFERENT && load.mode() != Load.Mode.WHOLE) {
            throw new Refusal(
                    "The live " + shaped.target()
                            + " has another definition than the backup's, so the two cannot share rows.",
                    "Restore it under another name (--as), and copy what you need from there.");
        }
        return shaped.with(
                shaped.presence() == Presence.IDENTICAL ? Presence.OTHER_ROWS : shaped.presence(),
                load.resuming(earlier.resumable(
                                shaped.target().table(),
                                load,
                                request.backup().rows().timeZone())
                        .orElse(null)));
    }

    private Load loadFor(Wanted object, RowSource source, List<Slice> slices) {
        Load.Mode mode = object.live() == null
                ? Load.Mode.WHOLE
                : request.allows(RestoreRequest.Consent.APPEND)
                        ? Load.Mode.APPEND
                        : choosesPartitionsOf(object) ? Load.Mode.PARTITIONS : Load.Mode.WHOLE;
        Definition storage = object.definition();
        if (storage.kind() != ObjectKind.TABLE) {
            Definition inner = Replication.fit(source.storage(), request.engines(), null, false);
            storage = request.allows(RestoreRequest.Consent.NO_TTL) ? Ttls.without(inner) : inner;
        }
        BackupSummary backup = request.backup().summary();
        String identity = Digests.sha256Of(List.of(backup.name(), backup.started(), object.source(), slices)
                .toString()
                .getBytes(UTF_8));
        boolean lostReplica = object.live() == null
                && !object.isCopy()
                && TableEngine.of(storage).family() == TableEngine.Family.REPLICATED;
        return new Load(source, slices, mode, storage, identity, lostReplica, null);
    }

    private boolean isThere(Wanted object, Load load) {
        Definition live = requireNonNull(object.live());
        TableName name = object.target().table();
        Optional<Staging> arrived = earlier.into(name, live, load);
        TableName holder = Rows.holderOf(name, live);
        String mark = arrived.flatMap(Staging::sequel)
                .map(step -> step.undoFacts().path("mark").asText(""))
                .orElse("");
        Optional<Step> move = arrived.flatMap(staging -> staging.finishingMove(session));
        move.ifPresent(finishing::add);
        // A mark can miss a change, so whoever asks to replace gets proof, unless this goes on with an unfinished run.
        boolean byMark = !request.allows(RestoreRequest.Consent.REPLACE)
                || arrived.filter(earlier::isUnfinished).isPresent();
        if (move.isPresent()
                || (byMark
                        && !mark.isEmpty()
                        && mark.equals(Rows.factsOf(name, live, session).get("mark")))) {
            return true;
        }
        // Without a mark, that run was cut off just as it had put them in place.
        boolean cutOff = arrived.isPresent() && mark.isEmpty();
        if (cutOff && load.mode() == Load.Mode.WHOLE) {
            return liveRows(object) > 0
                    && RowCheck.faultOf(
                                    holder,
                                    load.storage(),
                                    load.source().hashed(),
                                    earlier.finishedBy(arrived.orElseThrow()).values(),
                                    session)
                            .isEmpty();
        }
        if (load.mode() != Load.Mode.APPEND) {
            UUID origin = request.backup()
                    .table(object.source().table())
                    .map(TableEntry::uuid)
                    .orElse(null);
            return SameRows.areIn(
                    holder,
                    load.countedAs(arrived.map(earlier::finishedBy).orElse(Map.of())),
                    origin != null && origin.equals(live.uuid())
                            ? request.backup().summary().endedAt()
                            : null,
                    session);
        }
        boolean overlap = Partition.allOf(holder, session)
                .filter(all -> TableEngine.of(live).isMergeTree())
                .map(all -> all.stream()
                        .map(Partition::id)
                        .anyMatch(id -> load.partitions().contains(id)
                                || load.partitions().contains("")))
                .orElseGet(() -> liveRows(object) > 0);
        if (overlap && !mark.isEmpty()) {
            losses.require("These rows have been restored into " + name + " before, so it may then have them twice.");
        } else if (overlap && !cutOff && Rows.areMerged(live)) {
            losses.require(
                    name
                            + " makes one of rows that have the same key, so an appended row may take the place of a newer one, be added to it, or be passed over.");
        } else if (overlap && !cutOff) {
            notes.add(
                    Note.warning(name + " has rows already where these go. One that is in both is then there twice."));
        }
        return overlap && cutOff;
    }

    private List<Slice> chosen(Wanted object, RowSource source) {
        if (!choosesPartitionsOf(object)) {
            return source.slices();
        }
        Map<String, Slice> byName = new HashMap<>();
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
                                            .map(Slice::partition)
                                            .toList()) + ".");
        }
        Set<Slice> named = request.partitions().stream().map(byName::get).collect(toSet());
        return source.slices().stream().filter(named::contains).toList();
    }

    private boolean choosesPartitionsOf(Wanted object) {
        return !request.partitions().isEmpty()
                && object.source().isTable()
                && request.objects().contains(object.source());
    }

    private long liveRows(Wanted object) {
        return new Located(object.target().table(), requireNonNull(object.live()), true).rows(session);
    }

    /** Whether its inner table has peers shows only once the view is live, which is too late to load it safely. */
    private boolean mayRejoinAsView(Wanted object) {
        boolean may = object.definition().kind() == ObjectKind.MATERIALIZED_VIEW
                && object.live() == null
                && !object.isCopy()
                && TableEngine.of(object.definition()).family() == TableEngine.Family.REPLICATED
                && !Replication.isFoundByUuid(TableEngine.of(object.definition()));
        if (may) {
            notes.add(
                    Note.warning(
                            object.target()
                                    + " may rejoin replicas that have its rows, so none are loaded. If it stays empty, restore it again and append the rows (--append)."));
        }
        return may;
    }

    private static boolean isMadeAnewByRefresh(Definition definition) {
        return definition.isRefreshable()
                && Tokenizer.significant(Anatomy.of(definition).clause("REFRESH")).stream()
                        .noneMatch(token -> token.is("APPEND"));
    }
}
