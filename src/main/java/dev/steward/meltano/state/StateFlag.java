package dev.steward.meltano.state;

import dev.steward.text.Amounts;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What may be wrong with a state, the worst first. */
public enum StateFlag {
    UNREADABLE(
            "unreadable",
            "Meltano cannot read it, so its pipeline cannot start and meltano state list fails for everybody."),
    FUTURE(
            "future",
            "It is dated in the future. This row hides every later write, although each write reports success."),
    UNWRAPPED("unwrapped", "It has no singer_state object, so the tap gets no state and loads everything again."),
    TOO_LARGE(
            "too large",
            "It is over the limit of " + Amounts.bytes(State.LARGEST) + ", so Steward cannot open or change it."),
    EMPTY("empty", "It holds no bookmark, so the next run loads everything."),
    STALLED("stalled", "It has not been written for days. A run that cannot save its state may still exit 0."),
    THROW_AWAY("throw-away", "meltano el generated this ID for one run, and no later run uses it.");

    /** How long a state may go unwritten before it is {@link #STALLED}, unless the user says otherwise. */
    public static final int USUAL_QUIET_DAYS = 7;

    /** The flags that are certain to harm a pipeline. */
    public static final Set<StateFlag> HARMFUL = Set.of(UNREADABLE, FUTURE, UNWRAPPED);

    private final String word;
    private final String meaning;

    StateFlag(String word, String meaning) {
        this.word = word;
        this.meaning = meaning;
    }

    public String word() {
        return word;
    }

    public String meaning() {
        return meaning;
    }

    public boolean isHarmful() {
        return HARMFUL.contains(this);
    }

    /** Allows one second, because a row may be written while the query that reads it runs. */
    public static boolean isInFuture(Instant updatedAt, Instant now) {
        return updatedAt.isAfter(now.plusSeconds(1));
    }

    /**
     * Returns a state's flags, the worst first.
     *
     * @param fault the result of {@link State#fault}; null if there is no fault or the contents were not read
     */
    public static List<StateFlag> of(StateSummary state, @Nullable StateFlag fault, Instant now, int quietDays) {
        var flags = EnumSet.noneOf(StateFlag.class);
        if (fault != null) {
            flags.add(fault);
        }
        if (state.bytes() > State.LARGEST) {
            flags.add(TOO_LARGE);
        }
        if (isInFuture(state.updatedAt(), now)) {
            flags.add(FUTURE);
        }
        if (StateName.isThrowAway(state.stateId())) {
            flags.add(THROW_AWAY);
        } else if (state.updatedAt().isBefore(now.minus(Duration.ofDays(quietDays)))) {
            flags.add(STALLED);
        }
        return List.copyOf(flags);
    }
}
