package dev.steward.serverside;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.json.JsonWriter;
import dev.steward.rows.Mutation;
import dev.steward.rows.PartList;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes a table's lightweight updates into its parts, because BACKUP leaves out the patches that hold them. No value changes. */
record ApplyPatches(TableName table, String cluster) implements Step {
    static final String KIND = "apply-patches";

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return "Write the lightweight updates of " + table + " into its parts";
    }

    @Override
    public Sql sql() {
        return Sql.of("ALTER TABLE ?? APPLY PATCHES", table, Sql.onCluster(cluster));
    }

    @Override
    public ObjectNode undoFacts() {
        return JsonWriter.object();
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("ALTER UPDATE ON ?", table));
    }

    @Override
    public void apply(Session session) {
        Mutation.run(sql(), table, session);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Optional.of(new Effect(
                Map.of(),
                PartList.of(table, List.of(), session).hasUnappliedPatches()
                        ? new Failure(
                                table + " still has lightweight updates that a backup would leave out.",
                                Remedy.of(
                                        "Try again, or use Steward's own backup, which reads them.",
                                        Action.STEWARD_BACKUP))
                        : null));
    }
}
