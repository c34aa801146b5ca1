package dev.steward.journal;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One change within a plan. Each feature brings its own. */
public interface Step {

    /** As a command: "Create table shop.orders". */
    String description();

    Sql sql();

    /** What the journal keeps, so that this step's work can be found again and undone. */
    StepFacts facts();

    /** Puts on disk what undo needs and is too large for its facts. Called before the entry is written. */
    default void keepForUndo() {}

    /**
     * Called for every step before the first one runs.
     *
     * @throws Refusal if the target is no longer as the plan showed it, or a grant is missing
     */
    void check(Session session);

    default @Nullable Batch batch() {
        return null;
    }

    /** Whether the journal must say that this step has begun before it does, so that after a crash it is known if it has not. */
    default boolean isPointOfNoReturn() {
        return false;
    }

    /** Whether it only starts work that the server goes on with. */
    default boolean onlyStarts() {
        return false;
    }

    /** The name of what it replaces or destroys, if anything. */
    default Optional<String> displaces() {
        return Optional.empty();
    }

    /** False where an undo could only be refused, so that none is offered. */
    default boolean canBeUndone() {
        return true;
    }

    /** How many bytes it moves. A step that moves any advances the job by them itself. */
    default long bytes() {
        return 0;
    }

    /** What the user should know if it fails or is cancelled, in sentences. */
    default String afterInterruption() {
        return "";
    }

    /** Whether it only builds or fills tables of Steward's own, so that {@link #discard} leaves no trace of it. */
    default boolean isPreparation() {
        return false;
    }

    /**
     * Removes what a preparation has built, when what it was for has been refused.
     *
     * @return false if it keeps its work for a repeat to go on from
     */
    default boolean discard(Session session) {
        return true;
    }

    /** Whether what has been prepared is still of use after this step has failed in this way. Memory or disk may be there next time. */
    default boolean canResumeAfter(Failure failure) {
        return failure instanceof ServerFailure server && server.isOfResources();
    }

    default void apply(Session session) {
        session.execute(sql());
    }

    /**
     * Reads the result from the server. It is also how Steward finds out what became of a step whose reply was lost.
     *
     * @return empty if the step has had no effect
     */
    Optional<Effect> readBack(Session session);
}
