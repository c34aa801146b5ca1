package dev.steward.restore.step.create;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Effect;
import dev.steward.journal.facts.RowFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.StatementsStep;
import dev.steward.sql.Sql;
import dev.steward.table.SwapNames;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Gives a table that has been built and checked the name that is free for it.
 *
 * @param uuid null where the database chooses it, or has none
 */
public record PublishTable(SwapNames names, @Nullable UUID uuid, PublishBatch batch) implements StatementsStep {
    public PublishTable(SwapNames names, @Nullable UUID uuid) {
        this(names, uuid, new PublishBatch());
    }

    @Override
    public String description() {
        return "Put " + names.name() + " in place";
    }

    @Override
    public List<Sql> statements() {
        return List.of(Sql.of("RENAME TABLE ? TO ??", names.aside(), names.name(), names.cluster()));
    }

    @Override
    public StepFacts facts() {
        return new RowFacts.Publish(names, uuid, "");
    }

    @Override
    public void check(Session session) {
        batch.check(List.of(this), session);
    }

    /** Another restore may have been at work on the same name. */
    @Override
    public void apply(Session session) {
        batch.sign(names.aside(), session);
        try {
            StatementsStep.super.apply(session);
        } catch (ServerFailure failure) {
            throw failure.kind() == ServerFailure.Kind.ALREADY_EXISTS
                    ? new Refusal(names.name() + " was created while its rows were being loaded.", failure.remedy())
                    : failure;
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return batch.readBack(List.of(this), session).get(0);
    }
}
