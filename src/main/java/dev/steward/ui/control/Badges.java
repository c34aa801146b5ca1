package dev.steward.ui.control;

import dev.steward.meltano.lock.LockStatus;
import dev.steward.meltano.state.StateFlag;
import dev.steward.text.Words;
import dev.steward.ui.model.Messages;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;

/** The badges that several screens share. */
public final class Badges {
    private Badges() {}

    public static Badge of(LockStatus status) {
        return switch (status) {
            case ACTIVE -> new Badge(Messages.of("badges.active"), Feather.ACTIVITY, Tone.SUCCESS);
            case BLOCKING -> new Badge(Messages.of("badges.blocking"), Feather.LOCK, Tone.DANGER);
            case STALE -> new Badge(Messages.of("badges.stale"), Feather.CLOCK, Tone.NEUTRAL);
        };
    }

    public static Badge of(StateFlag flag) {
        Ikon icon = switch (flag) {
            case UNREADABLE, FUTURE, UNWRAPPED -> Feather.ALERT_OCTAGON;
            case TOO_LARGE -> Feather.ALERT_TRIANGLE;
            case EMPTY -> Feather.CIRCLE;
            case STALLED -> Feather.PAUSE_CIRCLE;
            case THROW_AWAY -> Feather.TRASH;
        };
        return new Badge(Words.capitalized(flag.word()), icon, toneOf(flag));
    }

    public static Tone toneOf(StateFlag flag) {
        return flag.isHarmful() ? Tone.DANGER : flag == StateFlag.THROW_AWAY ? Tone.NEUTRAL : Tone.WARNING;
    }
}
