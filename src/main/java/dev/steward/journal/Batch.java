package dev.steward.journal;

import dev.steward.clickhouse.Session;
import java.util.List;
import java.util.Optional;

/** Consecutive steps that share one of these do not depend on each other. They run side by side, and are checked and read back together. */
public interface Batch {
    void check(List<Step> steps, Session session);

    /** Reads at once what the steps would each read before they act. It is not called if they run one by one. */
    default void prepare(List<Step> steps, Session session) {}

    /** For each step, in order. */
    List<Optional<Effect>> readBack(List<Step> steps, Session session);
}
