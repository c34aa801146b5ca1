package dev.steward.failure;

import java.util.List;
import java.util.stream.Stream;

/**
 * What to do about a failure or a warning.
 *
 * @param advice sentences that are true in both front ends, so they name no flag and no button
 * @param choices the most likely first
 */
public record Remedy(String advice, List<Choice> choices) {
    public static final Remedy NONE = of("");

    /**
     * One action that the user can choose.
     *
     * @param target the ID or name of what the action is about, if Steward knows it; otherwise empty
     */
    public record Choice(Action action, String target) {}

    public static Remedy of(String advice, Action... actions) {
        return new Remedy(
                advice, Stream.of(actions).map(action -> new Choice(action, "")).toList());
    }

    public static Remedy of(String advice, Action action, String target) {
        return new Remedy(advice, List.of(new Choice(action, target)));
    }

    /** Combines the advice and the choices of both remedies. */
    public Remedy and(Remedy other) {
        return new Remedy(
                (advice + " " + other.advice).strip(),
                Stream.concat(choices.stream(), other.choices.stream())
                        .distinct()
                        .toList());
    }

    public List<Action> actions() {
        return choices.stream().map(Choice::action).toList();
    }
}
