package dev.steward.restore.step.aside;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.Statements;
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
public record ReinstateObject(SwapNames site, DeactivationState inert, FoundTable found) implements Statements {

    /** Whether an object that has its name back still lacks its TTL or its query. */
    public static boolean isIncomplete(FoundTable live, DeactivationState inert) {
        return inert.lackedBy(live).hasTtls()
                || PausedView.unmuting(live.name(), live.definition(), Sql.of(""))
                        .isPresent();
    }

    @Override
    public String description() {
        return "Bring " + site.name() + " back";
    }

    @Override
    public List<Sql> statements() {
        return Stream.concat(
                        Stream.of(found.attaching(site.cluster())).filter(any -> !found.attached()),
                        returning().stream())
                .toList();
    }

    @Override
    public StepFacts facts() {
        return new ObjectFacts.Reinstate(site, inert.uuid());
    }

    @Override
    public void check(Session session) {
        site.requireGrants(session);
        if (!FoundTable.at(found.name(), session).equals(Optional.of(found))) {
            throw Statements.stale(found.name());
        }
    }

    @Override
    public void apply(Session session) {
        Session steady = Statements.steady(session);
        found.innerTables(steady).forEach(inner -> inner.attach(site.cluster(), steady));
        found.attach(site.cluster(), steady);
        returning().forEach(steady::execute);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return FoundTable.at(site.name(), session)
                .filter(back -> back.attached() && inert.is(Optional.of(back)))
                .map(back -> Effect.lacking(
                        isIncomplete(back, inert)
                                ? new Failure(
                                        site.name() + " is back, but without its TTL or its query.", "Undo again.")
                                : null));
    }

    private List<Sql> returning() {
        var statements = new ArrayList<>(inert.resumingMerges(found, Sql.of("")));
        if (!found.name().equals(site.name())) {
            statements.add(Sql.of("RENAME TABLE ? TO ??", site.aside(), site.name(), site.onCluster()));
        }
        statements.addAll(inert.lackedBy(found).returningTtls(site.name(), site.onCluster()));
        PausedView.unmuting(site.name(), found.definition(), site.onCluster()).ifPresent(statements::add);
        if (found.definition().isRefreshable()) {
            statements.add(Sql.of("SYSTEM START VIEW ?", site.name()));
        }
        return statements;
    }
}
