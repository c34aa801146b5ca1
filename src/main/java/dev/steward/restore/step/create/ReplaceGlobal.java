package dev.steward.restore.step.create;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.DeletionFacts;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Secrets;
import dev.steward.sql.Sql;
import dev.steward.storage.Digests;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Replaces or drops a function or a workload. Those have no rows and cannot be renamed, so the journal keeps the statement.
 *
 * @param after null to drop it
 */
public record ReplaceGlobal(
        ObjectId id, Definition before, @Nullable Definition after, OnCluster cluster) implements Step {

    public static Step of(ObjectId id, Definition live, Definition wanted, OnCluster cluster) {
        if (live.hasMaskedSecret()
                || !Secrets.masked(live.body()).equals(live.body())
                || live.kind() != wanted.kind()) {
            throw new Refusal(
                    "The live " + id + " differs, and may hold credentials, which the journal cannot keep for an undo.",
                    "Leave it out of the restore, or drop it by hand first.");
        }
        return new ReplaceGlobal(id, live, wanted, cluster);
    }

    public static String digestOf(Definition definition) {
        return Digests.sha256Of(Secrets.masked(definition.body()).getBytes(UTF_8));
    }

    @Override
    public String description() {
        return (after == null ? "Drop " : "Replace ") + id;
    }

    @Override
    public Optional<String> displaces() {
        return Optional.of(id.name());
    }

    @Override
    public Sql sql() {
        Sql name = Sql.of("??", id.sql(), cluster);
        return after == null
                ? Sql.of("DROP " + before.kind().keywords() + " ?", name)
                : Sql.of("CREATE OR REPLACE " + after.kind().keywords() + " ??", name, Sql.foreign(after.body()));
    }

    @Override
    public StepFacts facts() {
        return factsWith("");
    }

    @Override
    public void check(Session session) {
        if (!before.equals(live(session))) {
            throw new Refusal(id + " has changed since the plan was made.", "Nothing was changed. Plan again.");
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        Definition live = live(session);
        if (live == null || after == null) {
            return Effect.asPlannedIf(live == null && after == null);
        }
        return Optional.of(Effect.of(factsWith(digestOf(live))))
                .filter(done -> new LiveSchema(session).matches(live, after));
    }

    private @Nullable Definition live(Session session) {
        return new LiveSchema(session).definitions(List.of(id)).get(id);
    }

    private StepFacts factsWith(String digest) {
        return after == null
                ? new DeletionFacts.DropGlobal(before.kind(), id.name())
                : new ObjectFacts.ReplaceGlobal(before.kind(), id.name(), before.body(), digest, cluster);
    }
}
