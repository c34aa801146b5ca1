package dev.steward.restore.step.aside;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.Statements;
import dev.steward.restore.step.WorkTables;
import dev.steward.rows.Rows;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.FoundTable;
import dev.steward.table.SwapNames;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Detaches a table that is set aside, so that no query can read it, whatever the grants and row policies. A detached table
 * cannot be measured, so the journal keeps its size.
 */
public final class DetachAside implements Step {

    private final SwapNames site;
    private final DeactivationState inert;
    private final @Nullable WorkTables work;
    private volatile @Nullable StepFacts measured;

    /** The copies among the work tables are hidden with it, and count towards its size. */
    public DetachAside(SwapNames site, DeactivationState inert, @Nullable WorkTables work) {
        this.site = site;
        this.inert = inert;
        this.work = work;
    }

    public static long bytesOf(TableName table, Session session) {
        return session.first(
                        Sql.of(
                                "SELECT toInt64(ifNull(total_bytes, 0)) AS bytes FROM system.tables WHERE database = ? AND name = ?",
                                table.database(),
                                table.table()),
                        row -> row.number("bytes"))
                .orElse(0L);
    }

    /** Whether the table lies there, as it does once the steps before have run. */
    public boolean isDue(Session session) {
        return inert.is(FoundTable.at(site.aside(), session));
    }

    @Override
    public String description() {
        return "Hide what is set aside of " + site.name();
    }

    @Override
    public Sql sql() {
        return Sql.of("DETACH TABLE ?? PERMANENTLY SYNC", site.aside(), site.onCluster());
    }

    @Override
    public StepFacts facts() {
        return factsWith(null, null);
    }

    @Override
    public void check(Session session) {}

    @Override
    public void apply(Session session) {
        Session steady = Statements.steady(session);
        if (!isDue(steady)) {
            throw Statements.stale(site.aside());
        }
        SetAside.mute(site, steady);
        FoundTable found = FoundTable.required(site.aside(), steady);
        long rows = 0;
        long bytes = 0;
        for (FoundTable holder : found.holders(steady)) {
            holder.attach(site.cluster(), steady);
            rows += Rows.countIn(holder.name(), holder.definition(), steady);
            bytes += bytesOf(holder.name(), steady);
        }
        DeactivationState.of(found.definition())
                .removingTtls(site.aside(), site.onCluster())
                .forEach(steady::execute);
        inert.resumingMerges(found, Sql.of("")).forEach(steady::execute);
        for (FoundTable copy : copies(steady)) {
            copy.attach("", steady);
            bytes += bytesOf(copy.name(), steady);
            steady.execute(copy.detaching(""));
        }
        measured = factsWith(rows, bytes);
        exposed(steady).forEach(table -> steady.execute(table.detaching(site.cluster())));
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Optional.ofNullable(measured)
                .map(Effect::of)
                .filter(done ->
                        exposed(session).isEmpty() && copies(session).stream().noneMatch(FoundTable::attached));
    }

    private List<FoundTable> exposed(Session session) {
        FoundTable found = FoundTable.required(site.aside(), session);
        return Stream.concat(Stream.of(found), found.innerTables(session).stream())
                .filter(table -> table.attached() && table.canBeDetached())
                .toList();
    }

    private List<FoundTable> copies(Session session) {
        return Stream.ofNullable(work)
                .flatMap(tables -> Stream.of(tables.restored(), tables.carried()))
                .filter(copy -> !copy.equals(site.aside()))
                .flatMap(copy -> FoundTable.at(copy, session).stream())
                .toList();
    }

    private StepFacts factsWith(@Nullable Long rows, @Nullable Long bytes) {
        return new PreparationFacts.DetachAside(site, inert, work == null ? null : work.id(), rows, bytes);
    }
}
