package dev.steward.restore.step.aside;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.StatementsStep;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.table.DeactivationState;
import dev.steward.table.FoundTable;
import dev.steward.table.PausedView;
import dev.steward.table.SwapNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives an object that was set aside its name and its activity back.
 *
 * @param found as it lies aside, or under its name again if an earlier attempt was cut off
 */
public record ReinstateObject(SwapNames names, DeactivationState savedState, FoundTable found)
        implements StatementsStep {

    /** Whether an object that has its name back still lacks its TTL or its query. */
    public static boolean isIncomplete(FoundTable live, DeactivationState savedState) {
        return savedState.lackedBy(live).hasTtls()
                || PausedView.unmuting(live.name(), live.definition(), OnCluster.NONE)
                        .isPresent();
    }

    @Override
    public String description() {
        return "Bring " + names.name() + " back";
    }

    @Override
    public List<Sql> statements() {
        return Stream.concat(
                        Stream.of(found.attaching(names.cluster())).filter(any -> !found.attached()),
                        returning().stream())
                .toList();
    }

    @Override
    public StepFacts facts() {
        return new ObjectFacts.Reinstate(names, savedState.uuid());
    }

    @Override
    public void check(Session session) {
        names.requireGrants(session);
        StatementsStep.requireCurrent(found.name(), found::equals, session);
    }

    @Override
    public void apply(Session session) {
        Session uninterruptible = StatementsStep.uninterruptible(session);
        found.innerTables(uninterruptible).forEach(inner -> inner.attach(names.cluster(), uninterruptible));
        found.attach(names.cluster(), uninterruptible);
        returning().forEach(uninterruptible::execute);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        var incomplete = new Failure(names.name() + " is back, but without its TTL or its query.", "Undo again.");
        return FoundTable.at(names.name(), savedState.uuid(), session)
                .filter(FoundTable::attached)
                .map(back -> Effect.lacking(isIncomplete(back, savedState) ? incomplete : null));
    }

    private List<Sql> returning() {
        var statements = new ArrayList<>(savedState.resumingMerges(found, OnCluster.NONE));
        if (!found.name().equals(names.name())) {
            statements.add(Sql.of("RENAME TABLE ? TO ??", names.aside(), names.name(), names.cluster()));
        }
        statements.addAll(savedState.lackedBy(found).returningTtls(names.name(), names.cluster()));
        PausedView.unmuting(names.name(), found.definition(), names.cluster()).ifPresent(statements::add);
        if (found.definition().isRefreshable()) {
            statements.add(Sql.of("SYSTEM START VIEW ?", names.name()));
        }
        return statements;
    }
}
