package dev.steward.ui.model;

import dev.steward.failure.Action;
import dev.steward.failure.Remedy;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The choices of a {@link Remedy} that a screen can carry out. A choice that is not among them gets no button. */
public final class RemedyOffers {
    public static final RemedyOffers NONE = new RemedyOffers(choice -> Optional.empty());

    /** A button's label, and what the button does. */
    public record Offer(String label, Runnable action) {}

    private final Function<Remedy.Choice, Optional<Runnable>> handlers;

    /** @param handlers empty for a choice that gets no button */
    public RemedyOffers(Function<Remedy.Choice, Optional<Runnable>> handlers) {
        this.handlers = handlers;
    }

    /** Adds a choice. Its handler may open a form, a task or a new plan, and must never apply a change. */
    public RemedyOffers on(Action action, Runnable handler) {
        return onTarget(action, target -> Optional.of(handler));
    }

    /** Adds a choice only if it would have an effect. */
    public RemedyOffers on(Action action, boolean possible, Runnable handler) {
        return possible ? on(action, handler) : this;
    }

    /** Adds a choice that is about one thing, such as a journal entry. The handler is empty for a thing that it does not know. */
    public RemedyOffers onTarget(Action action, Function<String, Optional<Runnable>> handler) {
        return or(new RemedyOffers(
                choice -> choice.action() == action ? handler.apply(choice.target()) : Optional.empty()));
    }

    /** The choices of both. Where both have an action, this one's handler is used. */
    public RemedyOffers or(RemedyOffers others) {
        return new RemedyOffers(choice -> handlers.apply(choice).or(() -> others.handlers.apply(choice)));
    }

    /** The same choices, each of which does this first. */
    public RemedyOffers after(Runnable first) {
        return new RemedyOffers(choice -> handlers.apply(choice).map(handler -> () -> {
            first.run();
            handler.run();
        }));
    }

    public List<Offer> offersFor(Remedy remedy) {
        return remedy.choices().stream()
                .flatMap(choice -> handlers.apply(choice).map(handler -> new Offer(labelOf(choice), handler)).stream())
                .toList();
    }

    /** As elsewhere in the window, the dots say that the user is asked again before anything changes. */
    private static String labelOf(Remedy.Choice choice) {
        return choice.action().label() + "…";
    }
}
