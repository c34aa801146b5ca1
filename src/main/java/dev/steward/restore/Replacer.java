package dev.steward.restore;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Note;
import dev.steward.journal.Step;
import dev.steward.rows.Rows;
import dev.steward.schema.Anatomy;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans the replacement of one live table, view or dictionary, and says what it will cost. */
final class Replacer {
    private final RestoreRequest request;
    private final Session session;
    private final Dependents dependents;
    private final List<Note> notes;
    private final Losses losses;

    Replacer(RestoreRequest request, Session session, Dependents dependents, List<Note> notes) {
        this.request = request;
        this.session = session;
        this.dependents = dependents;
        this.notes = notes;
        losses = new Losses(request.allows(RestoreRequest.Consent.LOSS), notes);
    }

    /** With no rows from the backup. */
    List<Step> stepsFor(Wanted object, Site site, String databaseEngine, Function<TableName, CreateObject> creation) {
        Definition live = requireNonNull(object.live());
        TableName name = site.name();
        TableName holder = Rows.holderOf(name, live);
        announce(site, live, databaseEngine);
        boolean hasRows = Rows.countIn(holder, live, session) > 0;
        List<String> carried = hasRows ? columnsToCarry(name, holder, live, object.definition()) : List.of();
        var steps = new ArrayList<Step>();
        if (involvesView(object)) {
            steps.addAll(inPlace(object, site, creation.apply(name), hasRows));
            if (!carried.isEmpty()) {
                steps.add(new CarryRows(
                        live.kind() == ObjectKind.MATERIALIZED_VIEW && live.uuid() != null ? holder : site.aside(),
                        name,
                        carried,
                        false));
            }
            return steps;
        }
        CreateObject staging = creation.apply(site.aside());
        steps.add(staging);
        if (!carried.isEmpty()) {
            steps.add(new CarryRows(
                    name,
                    site.aside(),
                    carried,
                    Rows.areKeptAsInserted(live) && Rows.areKeptAsInserted(object.definition())));
        }
        steps.add(swap(object, new Built(site, staging.uuid()), hasRows, carried));
        return steps;
    }

    /** With rows that have been loaded into a table of their own. A live view that makes way goes to the spare site. */
    List<Step> stepsFor(
            Wanted object,
            Load load,
            Built built,
            Site spare,
            String databaseEngine,
            Function<TableName, CreateObject> creation) {
        Definition live = requireNonNull(object.live());
        TableName name = spare.name();
        boolean hasRows = Rows.countIn(Rows.holderOf(name, live), live, session) > 0;
        if (object.isAppended() && TableEngine.of(live).isMergeTree()) {
            notes.add(Note.warning("Undo cannot take the appended rows out of " + name
                    + " again, because merges mix them with the others. Materialized views do not process them."));
            return List.of(built.movingInto(live, load));
        }
        requireReplaceable(object, load, hasRows);
        announce(involvesView(object) ? spare : built.site(), live, databaseEngine);
        if (involvesView(object)) {
            CreateObject successor = creation.apply(name);
            return Stream.concat(
                            inPlace(object, spare, successor, hasRows).stream(),
                            Stream.of(built.movingInto(successor.definition().withUuid(successor.uuid()), load)))
                    .toList();
        }
        List<String> carried = object.isAppended() && hasRows ? Rows.storedColumns(live) : List.of();
        Swap swap = swap(object, built, hasRows, carried);
        if (load.mode() == Load.Mode.PARTITIONS) {
            return List.of(new KeepPartitions(built.site(), load.partitions(), swap, session), swap);
        }
        return carried.isEmpty()
                ? List.of(swap)
                : List.of(new CarryRows(name, built.site().aside(), carried, Rows.areKeptAsInserted(live)), swap);
    }

    private void requireReplaceable(Wanted object, Load load, boolean hasRows) {
        if (load.mode() != Load.Mode.WHOLE && involvesView(object)) {
            throw new Refusal(
                    "The rows of the materialized view " + object.target()
                            + " can be replaced only as a whole, and added to only in the MergeTree family.",
                    "Restore all of it, or copy the rows by hand.");
        }
        if (hasRows && load.mode() == Load.Mode.WHOLE && request.allows(RestoreRequest.Consent.KEEP_ROWS)) {
            throw new Refusal(
                    "The backup has rows of " + object.target()
                            + ", and they would take the place of those that you want to keep.",
                    "Restore its definition alone (--schema-only), or add the backup's rows to it (--append).");
        }
        if (spansShards()
                || (!request.cluster().isEmpty()
                        && TableEngine.of(load.storage()).family() == TableEngine.Family.PLAIN)) {
            throw new Refusal(
                    "The backup's rows of " + object.target()
                            + " would reach only this server, and the table would be replaced on all of "
                            + request.cluster() + ".",
                    "Restore each shard from its own backup, naming a cluster of that shard's replicas.");
        }
    }

    private void announce(Site site, Definition live, String databaseEngine) {
        if (!databaseEngine.equals("Replicated")) {
            Replicas.requireAll(site.name(), TableEngine.of(live), request.cluster(), session);
        }
        notes.add(Note.info("The live " + site.name() + " is kept as " + site.aside() + " until you purge it."
                + (live.uuid() == null ? " Its database has no UUIDs, so undo and purge are then by hand." : "")));
    }

    private static boolean involvesView(Wanted object) {
        return requireNonNull(object.live()).kind() == ObjectKind.MATERIALIZED_VIEW
                || object.definition().kind() == ObjectKind.MATERIALIZED_VIEW;
    }

    /** A second view beside the live one would process each insert twice. */
    private List<Step> inPlace(Wanted object, Site site, CreateObject successor, boolean hasRows) {
        Definition live = requireNonNull(object.live());
        checkDependents(object, live);
        notes.add(Note.warning("Rows that are inserted in the moment between the old " + site.name()
                + " and the new one are not processed. Pause its source first."));
        var steps = new ArrayList<Step>();
        if (successor.definition().kind() == ObjectKind.MATERIALIZED_VIEW) {
            steps.add(
                    new TryQuery(site.name(), Anatomy.of(successor.definition()).clause("AS")));
        }
        steps.add(new SetAside(site, Inert.of(site.name(), live), live, hasRows));
        steps.add(new CreateInPlace(successor));
        return steps;
    }

    private Swap swap(Wanted object, Built built, boolean hasRows, List<String> carried) {
        Definition live = requireNonNull(object.live());
        return new Swap(
                built.site(),
                Inert.of(built.site().name(), live),
                built.asIncoming(),
                dependents.dictionariesOn(object.target()),
                new Swap.Fresh(live, hasRows, carried, checkDependents(object, live)));
    }

    /** None if the user wants it empty. */
    private List<String> columnsToCarry(TableName name, TableName holder, Definition live, Definition wanted) {
        if (request.allows(RestoreRequest.Consent.EMPTY)) {
            notes.add(Note.warning(name + " will be empty. Its rows stay in the table that is set aside."));
            return List.of();
        }
        if (!request.allows(RestoreRequest.Consent.KEEP_ROWS)) {
            throw new Refusal(
                    "The live " + name + " has rows, and none are being restored.",
                    "Choose to carry them into the restored definition (--keep-rows), or an empty table (--empty).");
        }
        Map<String, Anatomy.Column> before = Anatomy.of(live).columns();
        Anatomy after = Anatomy.of(wanted);
        Map<Boolean, List<String>> stays = before.entrySet().stream()
                .filter(column -> column.getValue().stored())
                .map(Map.Entry::getKey)
                .collect(Collectors.partitioningBy(
                        column -> Optional.ofNullable(after.columns().get(column))
                                .filter(Anatomy.Column::stored)
                                .isPresent()));
        List<String> carried = requireNonNull(stays.get(true));
        if (carried.isEmpty()
                || !Rows.canBeSelected(live)
                || !Rows.canBeSelected(wanted)
                || (!request.cluster().isEmpty() && TableEngine.of(wanted).family() == TableEngine.Family.PLAIN)
                || spansShards()) {
            throw new Refusal(
                    "The rows of " + name
                            + " cannot be carried: no column can be selected from the one and stored in the other, or the rows are spread over a cluster.",
                    "Replace it empty (--empty), and copy the rows from the table that is set aside.");
        }
        if (!requireNonNull(stays.get(false)).isEmpty()) {
            notes.add(Note.warning("These columns of " + name + " go, and stay only in the table that is set aside: "
                    + String.join(", ", stays.get(false)) + "."));
        }
        losses.ofCarrying(name, holder, live, wanted, carried, session);
        return carried;
    }

    private boolean spansShards() {
        return !request.cluster().isEmpty()
                && session.first(
                                Sql.of(
                                        "SELECT 1 FROM system.clusters WHERE cluster = ? AND shard_num > 1",
                                        request.cluster()),
                                row -> true)
                        .isPresent();
    }

    /** Returns those that the swap is to ask the server about. */
    private List<LiveObject> checkDependents(Wanted object, Definition live) {
        List<LiveObject> readers = dependents.untouched(object.target());
        readers.forEach(reader ->
                losses.ofDependent(reader, object.target().table(), Anatomy.of(live), Anatomy.of(object.definition())));
        return losses.accepted() ? List.of() : readers;
    }
}
