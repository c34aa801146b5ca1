package dev.steward.journal;

import dev.steward.clickhouse.ClusterNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A step of a plan for a whole cluster. It runs on its own node, whichever node the plan is applied through. */
record NodeStep(ClusterNode node, Step step) implements Step {
    private record NodeBatch(ClusterNode node, Batch batch) implements Batch {
        @Override
        public void check(List<Step> steps, Session session) {
            checking(node, () -> batch.check(unwrapped(steps), node.session().within(session.job())));
        }

        @Override
        public void prepare(List<Step> steps, Session session) {
            batch.prepare(unwrapped(steps), node.session().within(session.job()));
        }

        @Override
        public List<Optional<Effect>> readBack(List<Step> steps, Session session) {
            return batch.readBack(unwrapped(steps), node.session().within(session.job()));
        }

        private static List<Step> unwrapped(List<Step> steps) {
            return steps.stream().map(wrapped -> ((NodeStep) wrapped).step).toList();
        }
    }

    @Override
    public String description() {
        return step.description() + " (" + node.name() + ")";
    }

    @Override
    public Sql sql() {
        return step.sql();
    }

    @Override
    public StepFacts facts() {
        return step.facts();
    }

    @Override
    public void keepForUndo() {
        step.keepForUndo();
    }

    @Override
    public void check(Session session) {
        checking(node, () -> step.check(own(session)));
    }

    @Override
    public @Nullable Batch batch() {
        return Optional.ofNullable(step.batch())
                .map(batch -> new NodeBatch(node, batch))
                .orElse(null);
    }

    @Override
    public boolean isPointOfNoReturn() {
        return step.isPointOfNoReturn();
    }

    @Override
    public Optional<String> displaces() {
        return step.displaces();
    }

    @Override
    public boolean canBeUndone() {
        return step.canBeUndone();
    }

    @Override
    public long bytes() {
        return step.bytes();
    }

    @Override
    public String afterInterruption() {
        return step.afterInterruption();
    }

    @Override
    public boolean isPreparation() {
        return step.isPreparation();
    }

    @Override
    public boolean discard(Session session) {
        return step.discard(own(session));
    }

    @Override
    public boolean canResumeAfter(Failure failure) {
        return step.canResumeAfter(failure);
    }

    /** Other failures keep their type, which decides how the plan goes on. */
    @Override
    public void apply(Session session) {
        try {
            step.apply(own(session));
        } catch (Refusal refusal) {
            throw node.naming(refusal);
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return step.readBack(own(session));
    }

    private Session own(Session session) {
        return node.session().within(session.job());
    }

    private static void checking(ClusterNode node, Runnable check) {
        try {
            check.run();
        } catch (Failure failure) {
            throw node.naming(failure);
        }
    }
}
