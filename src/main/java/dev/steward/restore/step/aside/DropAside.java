package dev.steward.restore.step.aside;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.DeletionFacts;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.StatementsStep;
import dev.steward.restore.step.WorkTables;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.FoundTable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Drops a table that lies aside, known by its UUID.
 *
 * @param purged the name that it had, if the user asked for this; otherwise Steward built it, and never made it live
 * @param copies the work tables that go with it
 */
public record DropAside(
        FoundTable found, OnCluster cluster, @Nullable TableName purged, List<WorkTables> copies) implements Step {

    /** Loading so many bytes again costs more than keeping them until the user has decided. */
    private static final long WORTH_KEEPING = 1_000_000_000;

    /** Drops a table that the running plan has staged, unless it is large. Returns whether it is gone. */
    public static boolean discardStaged(TableName name, @Nullable UUID uuid, OnCluster cluster, Session session) {
        Optional<FoundTable> found = FoundTable.at(name, session);
        if (found.isPresent()
                && (!DeactivationState.known(uuid).is(found) || DetachAside.bytesOf(name, session) >= WORTH_KEEPING)) {
            return false;
        }
        found.ifPresent(table -> discarding(table, cluster).apply(session));
        return true;
    }

    public static DropAside discarding(FoundTable found, OnCluster cluster) {
        return new DropAside(found, cluster, null, List.of());
    }

    @Override
    public String description() {
        return (purged != null ? "Purge " : "Drop the unfinished staged table ") + found.name();
    }

    @Override
    public Optional<String> displaces() {
        return Optional.ofNullable(purged).map(TableName::table);
    }

    @Override
    public boolean canBeUndone() {
        return purged == null;
    }

    @Override
    public boolean isPreparation() {
        return purged == null;
    }

    @Override
    public Sql sql() {
        return found.attached() ? dropping() : Sql.join(";\n", List.of(found.attaching(cluster), dropping()));
    }

    @Override
    public StepFacts facts() {
        TableName name = found.name();
        UUID uuid = found.uuid();
        return purged != null
                ? new DeletionFacts.Purge(name.database(), name.table(), uuid)
                : new PreparationFacts.DropStaged(name.database(), name.table(), uuid);
    }

    @Override
    public void check(Session session) {
        session.requireGrant(
                Sql.of(found.definition().kind().createGrant().replace("CREATE", "DROP") + " ON ?", found.name()));
        if (findAside(session).isEmpty()) {
            throw StatementsStep.stale(found.name());
        }
    }

    /** The copies go first: they are found through the table, and it is listed for as long as it is there. */
    @Override
    public void apply(Session session) {
        Session uninterruptible =
                session.uncancellable().patiently().preferring(purged == null ? WorkTables.NO_DROP_LIMITS : Map.of());
        for (WorkTables work : copies) {
            WorkTables.drop(work.drafts(uninterruptible), uninterruptible);
            WorkTables.drop(
                    work.copies().stream()
                            .filter(copy -> !copy.equals(found.name()))
                            .toList(),
                    uninterruptible);
        }
        findAside(uninterruptible).ifPresent(table -> {
            table.innerTables(uninterruptible).forEach(inner -> inner.attach(cluster, uninterruptible));
            table.attach(cluster, uninterruptible);
            uninterruptible.execute(dropping());
        });
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Effect.asPlannedIf(findAside(session).isEmpty());
    }

    private Sql dropping() {
        return Sql.of("DROP " + found.keyword() + " ?? SYNC", found.name(), cluster);
    }

    private Optional<FoundTable> findAside(Session session) {
        return FoundTable.at(found.name(), session).filter(now -> Objects.equals(now.uuid(), found.uuid()));
    }
}
