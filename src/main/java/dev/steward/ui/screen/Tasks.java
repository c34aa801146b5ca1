package dev.steward.ui.screen;

import dev.steward.ui.model.RemedyOffers;

/** Opens the other tasks that a failure can send the user to, such as finishing unfinished work. */
public interface Tasks {
    /** {@code afterwards} runs when the user comes back from a task. */
    RemedyOffers on(ScreenContext context, Runnable afterwards);
}
