package dev.steward.restore.compare;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.SavedRows;
import dev.steward.backup.UnsavedData;
import dev.steward.clickhouse.Session;
import dev.steward.extract.RowSource;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Journal;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.facts.LoadMode;
import dev.steward.restore.request.Losses;
import dev.steward.restore.request.Permission;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.KeeperEntry;
import dev.steward.table.Replicas;
import dev.steward.table.Replication;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives each object of a restore the rows that come with it, unless the server has them already. */
public final class RowComparison {
    private final RestoreRequest request;
    private final RestoreOptions options;
    private final Journal journal;
    private final Function<TableName, Optional<RowSource>> sources;
    private final BiPredicate<TableName, String> isBeingFinished;
    private final Session session;
    private final EarlierLoads earlier;
    private final RowSelection selection;

    /** What was found for one object. {@code pending} says which mutations it was waiting for, and is usually empty. */
    private record Compared(RestoreItem object, List<Note> notes, String pending) {
        Compared(RestoreItem object) {
            this(object, List.of(), "");
        }
    }

    /** @param isBeingFinished whether an earlier run has begun to put rows of this identity into this table, and will be finished */
    public RowComparison(
            RestoreRequest request,
            Journal journal,
            Function<TableName, Optional<RowSource>> sources,
            BiPredicate<TableName, String> isBeingFinished,
            Session session) {
        this.request = request;
        this.journal = journal;
        this.sources = sources;
        this.isBeingFinished = isBeingFinished;
        this.session = session;
        options = request.options();
        earlier = new EarlierLoads(journal, session);
        selection = new RowSelection(request, journal.ledger(UUID.randomUUID()), session);
    }

    public Noted<List<RestoreItem>> of(Collection<RestoreItem> objects) {
        var withRows = new HashMap<ObjectId, RowSource>();
        objects.forEach(object -> sourceFor(object)
                .filter(any -> !mayRejoinAsView(object))
                .ifPresent(source -> withRows.put(object.target(), source)));
        List<FoundTable> present = objects.stream()
                .filter(object -> object.live() != null && withRows.containsKey(object.target()))
                .map(RestoreItem::liveObject)
                .toList();
        List<FoundTable> holders = present.stream()
                .flatMap(object -> object.holders(session).stream())
                .toList();
        Replicas.requireCurrentOrReadOnly(holders, session);
        var live = new LiveRows(present, session);
        List<Compared> all = objects.stream()
                .map(object -> compare(object, withRows.get(object.target()), live))
                .toList();
        List<String> pending = all.stream()
                .map(Compared::pending)
                .filter(mutations -> !mutations.isEmpty())
                .toList();
        // An inner table is created by its owner, and has steps of its own only for its rows.
        List<RestoreItem> items = all.stream()
                .map(Compared::object)
                .filter(object ->
                        object.owner() == null || object.rows() != null || object.presence() == Presence.OTHER_ROWS)
                .toList();
        var notes = new ArrayList<>(onUnsavedRows(objects));
        all.forEach(one -> notes.addAll(one.notes));
        notes.addAll(onPending(pending));
        return new Noted<>(items, notes);
    }

    /** Names the views that come back without the rows that the backup has of them. */
    public Optional<Failure> unloadedAmong(List<RestoreItem> objects) {
        List<ObjectId> unloaded = objects.stream()
                .filter(object -> mayRejoinAsView(object) && sourceFor(object).isPresent())
                .map(RestoreItem::target)
                .toList();
        return Optional.of(new Failure(
                        "The rows of " + Amounts.some(unloaded)
                                + " are not loaded, because the view may rejoin replicas that have them.",
                        Remedy.of("If it stays empty, restore it again and append the rows.", Action.APPEND)))
                .filter(any -> !unloaded.isEmpty());
    }

    private Compared compare(RestoreItem object, @Nullable RowSource source, LiveRows live) {
        if (source == null) {
            if (selection.choosesPartitionsOf(object)) {
                throw new Failure(
                        "Backup " + request.backup().name() + " holds no rows of " + object.source()
                                + " to choose partitions from.",
                        "Leave the partitions out.");
            }
            return new Compared(object);
        }

        List<SavedPartition> slices = selection.partitionsOf(object, source);
        if (slices.isEmpty()) {
            boolean differs = object.presence() == Presence.IDENTICAL
                    && !isBeingFinished.test(object.table(), "")
                    && !options.keepsLiveRows()
                    && !options.appends()
                    && live.count(object.liveObject()) > 0;
            return new Compared(differs ? object.with(Presence.OTHER_ROWS, null) : object);
        }
        var notes = new ArrayList<>(
                source.unrestorable(slices).stream().map(Losses::note).toList());
        source.warnings().forEach(warning -> notes.add(Note.warning(warning)));
        source.notes().forEach(note -> notes.add(Note.info(note)));
        List<PendingMutation> mutations = source.pending(slices);
        String pending = PendingMutation.sentenceOn(object.source().table(), mutations);
        RestoreItem shaped = selection.shaped(object).addingTo(notes);
        RowLoad load = selection.loadFor(shaped, source, slices, live);
        if (shaped.presence() == Presence.IDENTICAL
                && (isBeingFinished.test(shaped.table(), load.identity())
                        || new RowsAlreadyThere(request, earlier, live, session)
                                .in(shaped, load)
                                .addingTo(notes))) {
            return new Compared(shaped, notes, pending);
        }
        if (load.mode() != LoadMode.APPEND && load.liveRows() > 0) {
            request.backup()
                    .savedRowsOf(object.source().table())
                    .filter(SavedRows::areKnownToBePartial)
                    .ifPresent(saved -> notes.add(Losses.note(
                            saved.warning() + " The restore would take them out of " + object.target() + ".")));
        }
        requireFit(shaped, load);
        onShards(object).filter(any -> source.share().isEmpty()).ifPresent(notes::add);
        Presence presence = shaped.presence() == Presence.IDENTICAL ? Presence.OTHER_ROWS : shaped.presence();
        Optional<RowLoad> resuming =
                earlier.resumable(shaped.table(), load).map(staged -> load.resuming(staged, journal));
        return new Compared(shaped.with(presence, resuming.orElse(load)), notes, pending);
    }

    private Optional<RowSource> sourceFor(RestoreItem object) {
        return wantsRows(object) ? sources.apply(object.source().table()) : Optional.empty();
    }

    /** A view that replaces its rows on each refresh makes them again. */
    private boolean wantsRows(RestoreItem object) {
        return object.source().isTable()
                && !options.schemaOnly()
                && (!object.definition().isRefreshable() || object.definition().appendsOnRefresh());
    }

    /** A shard that got the rows of all shards would show them twice through a Distributed table. */
    private Optional<Note> onShards(RestoreItem object) {
        int shards = request.backup().dataOf(object.source().table()).shards();
        if (shards == 1) {
            return Optional.empty();
        }
        String fact = "The backup has the rows of " + object.source() + " from " + shards + " shards.";
        if (!options.allows(Permission.MERGED_SHARDS)
                && (object.live() != null
                        || !request.cluster().isNone()
                        || (!object.isCopy() && UnsavedData.otherShards(session).isPresent()))) {
            throw new Refusal(
                    fact
                            + " If this server is one of those shards, the cluster would then have the other shards' rows twice.",
                    Remedy.of(
                            "Restore each shard to its own server, or choose whether this server gets the rows of all shards or of one. Or restore the table under another name.",
                            Action.WHOLE_CLUSTER,
                            Action.MERGE_SHARDS,
                            Action.FROM_SHARD,
                            Action.OTHER_NAME));
        }
        return Optional.of(Note.warning(fact + " " + object.target() + " gets the rows of them all."));
    }

    private List<Note> onUnsavedRows(Collection<RestoreItem> objects) {
        List<String> problems = objects.stream()
                .filter(this::wantsRows)
                .flatMap(object -> request.lackOf(object.source().table()).stream())
                .sorted()
                .toList();
        if (!problems.isEmpty() && !options.allows(Permission.INCOMPLETE_BACKUP)) {
            throw new Refusal(
                    String.join("\n", problems),
                    Remedy.of(
                            "Accept a restore without those rows, or leave those tables out.",
                            Action.ALLOW_INCOMPLETE,
                            Action.EXCLUDE));
        }
        return problems.stream().map(Note::risk).toList();
    }

    /** Asked once for all tables, because the user's answer holds for them all. */
    private List<Note> onPending(List<String> pending) {
        String outcome = switch (options.ifPending()) {
            case APPLY ->
                " It is applied to the rows that it had yet to reach. Any clock or other table that it reads is taken as it is now.";
            case SKIP -> " The rows that it had yet to reach come back unchanged.";
            case REFUSE -> "";
        };
        if (outcome.isEmpty() && !pending.isEmpty()) {
            throw new Refusal(
                    String.join("\n", pending),
                    Remedy.of(
                            "The mutation may be the accident. Restore the rows without it, or apply it to the rows that it had yet to reach.",
                            Action.SKIP_PENDING,
                            Action.APPLY_PENDING));
        }
        return pending.stream().map(mutations -> Note.info(mutations + outcome)).toList();
    }

    private static void requireFit(RestoreItem object, RowLoad load) {
        if (object.presence() == Presence.DIFFERENT && load.mode() != LoadMode.WHOLE) {
            ParsedDefinition live = ParsedDefinition.of(requireNonNull(object.live()));
            String changes =
                    String.join("; ", ParsedDefinition.of(object.definition()).changesTo(live));
            throw new Refusal(
                    "The backup's rows do not fit the live " + object.target() + ", which differs in: " + changes + ".",
                    Remedy.of("Restore it under another name, and copy what you need from there.", Action.OTHER_NAME));
        }
    }

    /** Whether its inner table has peers shows only once the view is live, which is too late to load it safely. */
    private boolean mayRejoinAsView(RestoreItem object) {
        return object.definition().kind() == ObjectKind.MATERIALIZED_VIEW
                && object.live() == null
                && !object.isCopy()
                && object.definition().isReplicated()
                && !Replication.isFoundByUuid(TableEngine.of(object.definition()))
                && !KeeperEntry.isKnownToBeFree(object.definition(), session);
    }
}
