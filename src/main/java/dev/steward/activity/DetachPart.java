package dev.steward.activity;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ActivityFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.rows.PartList;
import dev.steward.rows.PartName;
import dev.steward.schema.LiveObject;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;

/** Takes one part out of a table. Its files stay on the server's disk. */
record DetachPart(LiveObject table, String part) implements Step {
    /** The active part that holds the same insert and no other. A mutation renames a part. */
    static Optional<String> currentNameOf(String part, TableName table, Session session) {
        PartName name = PartName.parse(part).orElseThrow();
        return PartList.of(table, List.of(name.partition()), session).withoutPatches().parts().stream()
                .filter(active -> active.firstBlock() == name.firstBlock() && active.lastBlock() == name.lastBlock())
                .map(PartList.Part::name)
                .findFirst();
    }

    @Override
    public String description() {
        return "Detach part " + part + " from " + table.name();
    }

    @Override
    public Sql sql() {
        return Sql.of("ALTER TABLE ? DETACH PART ?", table.name(), part);
    }

    @Override
    public StepFacts facts() {
        return new ActivityFacts.DetachPart(
                table.name().database(), table.name().table(), table.uuid(), part);
    }

    @Override
    public Optional<String> displaces() {
        return Optional.of(table.name().toString());
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("ALTER DELETE ON ?", table.name()));
        PartPlans.requireSame(table, session);
        if (!currentNameOf(part, table.name(), session).equals(Optional.of(part))) {
            throw new Refusal(
                    "Part " + part + " has been merged or changed since the plan was made.", "Make the plan again.");
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Effect.asPlannedIf(DetachedPart.exists(table.name(), part, session));
    }
}
