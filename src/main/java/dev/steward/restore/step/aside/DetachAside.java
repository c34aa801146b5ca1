package dev.steward.restore.step.aside;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.StatementsStep;
import dev.steward.restore.step.WorkTables;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.FoundTable;
import dev.steward.table.SwapNames;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Detaches a table that is set aside, so that no query can read it, whatever the grants and row policies. A detached table
 * cannot be measured, so the journal keeps its size.
 */
public final class DetachAside implements Step {

    private final SwapNames names;
    private final DeactivationState savedState;
    private final @Nullable WorkTables work;
    private volatile @Nullable StepFacts measured;

    /** The copies among the work tables are detached with the table, and count towards its size. */
    public DetachAside(SwapNames names, DeactivationState savedState, @Nullable WorkTables work) {
        this.names = names;
        this.savedState = savedState;
        this.work = work;
    }

    /** For one of the work tables, whose merges stay switched off. */
    public static DetachAside ofWorkTable(TableName live, TableName table, @Nullable UUID uuid, WorkTables work) {
        var names = new SwapNames(live, table, OnCluster.NONE);
        return new DetachAside(names, new DeactivationState(uuid, "", Map.of(), "0"), work);
    }

    public static long bytesOf(TableName table, Session session) {
        String query =
                "SELECT toInt64(ifNull(total_bytes, 0)) AS bytes FROM system.tables WHERE database = ? AND name = ?";
        return session.first(Sql.of(query, table.database(), table.table()), row -> row.number("bytes"))
                .orElse(0L);
    }

    /** Whether the table is under its name aside, as it is once the earlier steps have run. */
    public boolean isDue(Session session) {
        return savedState.is(FoundTable.at(names.aside(), session));
    }

    @Override
    public String description() {
        return (AsideNames.matches(names.asideTable())
                        ? "Detach the set-aside "
                        : "Detach the copy of the rows that were appended to ")
                + names.name() + ", so that no query reads it";
    }

    @Override
    public Sql sql() {
        return Sql.of("DETACH TABLE ?? PERMANENTLY SYNC", names.aside(), names.cluster());
    }

    @Override
    public StepFacts facts() {
        return factsWith(null, null);
    }

    @Override
    public void check(Session session) {}

    @Override
    public void apply(Session session) {
        Session uninterruptible = StatementsStep.uninterruptible(session);
        Optional<FoundTable> due = FoundTable.at(names.aside(), uninterruptible);
        if (!savedState.is(due)) {
            throw StatementsStep.stale(names.aside());
        }
        FoundTable found = SetAside.pauseView(due.orElseThrow(), names.cluster(), uninterruptible);
        long rows = 0;
        long bytes = 0;
        for (FoundTable holder : found.holders(uninterruptible)) {
            holder.attach(names.cluster(), uninterruptible);
            rows += Rows.countIn(holder.name(), holder.definition(), uninterruptible);
            bytes += bytesOf(holder.name(), uninterruptible);
        }
        DeactivationState.of(found.definition())
                .removingTtls(names.aside(), names.cluster())
                .forEach(uninterruptible::execute);
        savedState.resumingMerges(found, OnCluster.NONE).forEach(uninterruptible::execute);
        for (FoundTable copy : copies(uninterruptible)) {
            copy.attach(OnCluster.NONE, uninterruptible);
            bytes += bytesOf(copy.name(), uninterruptible);
            uninterruptible.execute(copy.detaching(OnCluster.NONE));
        }
        measured = factsWith(rows, bytes);
        exposed(uninterruptible).forEach(table -> uninterruptible.execute(table.detaching(names.cluster())));
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Optional.ofNullable(measured)
                .map(Effect::of)
                .filter(done ->
                        exposed(session).isEmpty() && copies(session).stream().noneMatch(FoundTable::attached));
    }

    private List<FoundTable> exposed(Session session) {
        FoundTable found = FoundTable.required(names.aside(), session);
        return Stream.concat(Stream.of(found), found.innerTables(session).stream())
                .filter(table -> table.attached() && table.canBeDetached())
                .toList();
    }

    private List<FoundTable> copies(Session session) {
        return Stream.ofNullable(work)
                .flatMap(tables -> Stream.of(tables.restored(), tables.carried()))
                .filter(copy -> !copy.equals(names.aside()))
                .flatMap(copy -> FoundTable.at(copy, session).stream())
                .toList();
    }

    private StepFacts factsWith(@Nullable Long rows, @Nullable Long bytes) {
        return new PreparationFacts.DetachAside(names, savedState, work == null ? null : work.id(), rows, bytes);
    }
}
