package dev.steward.restore.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.archive.BackupInfo;
import dev.steward.clickhouse.Session;
import dev.steward.extract.RowSource;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Ledger;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.facts.LoadMode;
import dev.steward.json.JsonWriter;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.Ttls;
import dev.steward.storage.Digests;
import dev.steward.table.Replication;
import dev.steward.text.Amounts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Works out which of a backup's rows a request asks for, and how they are to be loaded. */
record RowSelection(RestoreRequest request, Ledger ledger, Session session) {

    boolean choosesPartitionsOf(RestoreItem object) {
        return !request.partitions().isEmpty()
                && object.source().isTable()
                && request.objects().contains(object.source());
    }

    List<SavedPartition> partitionsOf(RestoreItem object, RowSource source) {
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
            List<String> ids =
                    source.slices().stream().map(SavedPartition::partition).toList();
            throw new Failure(
                    "Backup " + request.backup().name() + " has no partition " + Amounts.some(unknown) + " of "
                            + object.source() + ".",
                    byName.isEmpty() ? "Its rows are not saved by partition." : "It has " + Amounts.some(ids) + ".");
        }
        Set<SavedPartition> named =
                request.partitions().stream().map(byName::get).collect(toSet());
        return source.slices().stream().filter(named::contains).toList();
    }

    /** The object with the definition that it will have once it has the rows. */
    Noted<RestoreItem> shaped(RestoreItem object) {
        if (object.presence() == Presence.DIFFERENT && (request.options().appends() || choosesPartitionsOf(object))) {
            return fittedToLiveTable(object);
        }
        return Noted.of(
                request.options().removesTtls()
                        ? object.definedAs(Ttls.without(object.definition()), new LiveSchema(session))
                        : object);
    }

    RowLoad loadFor(RestoreItem object, RowSource source, List<SavedPartition> slices, LiveRows live) {
        LoadMode ofLiveTable = choosesPartitionsOf(object) ? LoadMode.PARTITIONS : LoadMode.WHOLE;
        LoadMode mode = object.isNew() ? LoadMode.WHOLE : request.options().appends() ? LoadMode.APPEND : ofLiveTable;
        Definition storage = object.definition();
        if (storage.kind() != ObjectKind.TABLE) {
            Definition inner = Replication.fit(source.storage(), request.engines(), null, false);
            storage = request.options().removesTtls() ? Ttls.without(inner) : inner;
        }
        List<PendingMutation> applied =
                request.options().ifPending() == RestoreOptions.IfPending.APPLY ? source.pending(slices) : List.of();
        if (applied.stream().anyMatch(mutation -> mutation.rows() == PendingMutation.UNKNOWN_ROWS)) {
            throw new Refusal(
                    "Steward cannot apply the pending mutations of " + object.source()
                            + ", because the backup does not record which rows they had yet to change.",
                    Remedy.of("Restore the rows without the pending mutations.", Action.SKIP_PENDING));
        }
        boolean lostReplica = object.live() == null && !object.isCopy() && storage.isReplicated();
        long liveRows = 0;
        if (mode == LoadMode.PARTITIONS) {
            List<String> ids = slices.stream().map(SavedPartition::partition).toList();
            liveRows = Rows.count(Rows.holderOf(object.table(), requireNonNull(object.live())), ids, session);
        } else if (!object.isNew()) {
            liveRows = live.count(object.liveObject());
        }
        String zone = request.backup().rows().timeZone();
        String identity = identityOf(object, slices, !applied.isEmpty(), source.share());
        return new RowLoad(source, slices, mode, storage, applied, zone, identity, lostReplica, liveRows, ledger, null);
    }

    /** Journals hold this digest, so what goes into it must not change. */
    private String identityOf(RestoreItem object, List<SavedPartition> slices, boolean appliesMutations, String share) {
        BackupInfo backup = request.backup().info();
        ObjectNode origin = JsonWriter.object()
                .put("backup", backup.name())
                .put("started", String.valueOf(backup.started()))
                .put("table", object.source().toString())
                .set("slices", JsonWriter.array(slices, SavedPartition::toJson));
        if (appliesMutations) {
            origin.put("pending", "apply");
        }
        if (!share.isEmpty()) {
            origin.put("share", share);
        }
        return Digests.sha256Of(JsonWriter.compact(origin).getBytes(UTF_8));
    }

    /** A table that has only gained columns, indices, settings or the like since the backup can still take its rows. */
    private Noted<RestoreItem> fittedToLiveTable(RestoreItem object) {
        Definition saved = object.definition();
        Definition live = requireNonNull(object.live());
        if (saved.kind() != ObjectKind.TABLE
                || live.kind() != ObjectKind.TABLE
                || !Rows.areMergedAlike(saved, live)
                || !Rows.storedTypes(live)
                        .entrySet()
                        .containsAll(Rows.storedTypes(saved).entrySet())) {
            return Noted.of(object);
        }
        List<String> added = Rows.storedColumns(live).stream()
                .filter(column -> !Rows.storedColumns(saved).contains(column))
                .toList();
        String defaults = added.isEmpty()
                ? ""
                : " The restored rows get the defaults of the newer columns: " + Amounts.some(added) + ".";
        return Noted.of(
                object.definedAs(live, new LiveSchema(session)),
                Note.info(object.target()
                        + " has been altered since the backup, and keeps the definition that it has now." + defaults));
    }
}
