package dev.steward.restore;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Note;
import dev.steward.journal.Step;
import dev.steward.schema.Anatomy;
import dev.steward.schema.AsideNames;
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

    List<Step> stepsFor(Wanted object, String databaseEngine, Function<TableName, CreateObject> creation) {
        Definition live = requireNonNull(object.live());
        TableName name = object.target().table();
        var site = new Site(
                name,
                AsideNames.of(name, session.now()),
                databaseEngine.equals("Atomic") || databaseEngine.equals("Ordinary") ? request.cluster() : "");
        if (!databaseEngine.equals("Replicated")) {
            requireAllReplicas(name, TableEngine.of(live));
        }
        TableName holder = Rows.holderOf(name, live);
        boolean hasRows = Rows.countIn(holder, live, session) > 0;
        List<String> carried = hasRows ? columnsToCarry(name, holder, live, object.definition()) : List.of();
        List<LiveObject> readers = checkDependents(object, live);
        notes.add(Note.info("The live " + name + " is kept as " + site.aside() + " until you purge it."
                + (live.uuid() == null ? " Its database has no UUIDs, so undo and purge are then by hand." : "")));

        var steps = new ArrayList<Step>();
        if (live.kind() == ObjectKind.MATERIALIZED_VIEW || object.definition().kind() == ObjectKind.MATERIALIZED_VIEW) {
            // A second view beside the live one would process each insert twice.
            notes.add(Note.warning("Rows that are inserted in the moment between the old " + name
                    + " and the new one are not processed. Pause its source first."));
            CreateObject successor = creation.apply(name);
            if (successor.definition().kind() == ObjectKind.MATERIALIZED_VIEW) {
                steps.add(new TryQuery(name, Anatomy.of(successor.definition()).clause("AS")));
            }
            steps.add(new SetAside(site, Inert.of(name, live), live, hasRows));
            steps.add(new CreateInPlace(successor));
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
        steps.add(new Swap(
                site,
                Inert.of(name, live),
                new Inert(staging.uuid(), false, false, "", Map.of()),
                dependents.dictionariesOn(object.target()),
                new Swap.Fresh(live, hasRows, carried, readers)));
        return steps;
    }

    private void requireAllReplicas(TableName name, TableEngine live) {
        if (live.family() != TableEngine.Family.REPLICATED) {
            return;
        }
        Sql query = Sql.of(
                "SELECT toInt64(total_replicas) AS total, toInt64(active_replicas) AS active FROM system.replicas WHERE database = ? AND table = ?",
                name.database(),
                name.table());
        List<Long> replicas = session.first(query, row -> List.of(row.number("total"), row.number("active")))
                .orElse(List.of(1L, 1L));
        long reached = request.cluster().isEmpty()
                ? 1
                : session.list(
                                Sql.of(
                                        "SELECT toInt64(count()) AS hosts FROM system.clusters WHERE cluster = ? AND shard_num IN (SELECT shard_num FROM system.clusters WHERE cluster = ? AND is_local)",
                                        request.cluster(),
                                        request.cluster()),
                                row -> row.number("hosts"))
                        .get(0);
        if (replicas.get(0) > Math.min(reached, replicas.get(1))) {
            throw new Refusal(
                    name + " has " + replicas.get(0) + " replicas, of which " + replicas.get(1) + " are active and "
                            + reached + " would be reached.",
                    "It is replaced on all of them or not at all. Name a cluster that has them all (--on-cluster), once they are up.");
        }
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
