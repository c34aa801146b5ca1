package dev.steward.job;

import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.StringJoiner;

/**
 * How far one phase of a job has come.
 *
 * @param total 0 if it is not known
 * @param beside a second count: rows if the unit is bytes, and bytes if the unit is rows
 */
public record Progress(String activity, long done, long total, Unit unit, long beside, Duration elapsed) {
    /** Estimates from a shorter time vary too much to be useful. */
    private static final Duration ENOUGH_TO_ESTIMATE = Duration.ofMillis(500);

    public enum Unit {
        ITEMS,
        BYTES,
        ROWS
    }

    public OptionalDouble fraction() {
        return total > 0 ? OptionalDouble.of(Math.min(1.0, (double) done / total)) : OptionalDouble.empty();
    }

    public Optional<Duration> timeLeft() {
        if (!hasPace() || done >= total) {
            return Optional.empty();
        }
        double seconds = elapsed.toMillis() / 1000.0 * (total - done) / done;
        return Optional.of(Duration.ofSeconds((long) Math.ceil(seconds)));
    }

    /** For example "68% · 212 MB/s · 9 s left". Unknown figures are left out. */
    public String figures() {
        if (total == 0) {
            return "";
        }
        var parts = new StringJoiner(" · ");
        parts.add((int) (fraction().orElseThrow() * 100) + "%");
        long rows = unit == Unit.ROWS ? done : beside;
        long bytes = unit == Unit.ROWS ? beside : done;
        if (unit == Unit.ITEMS) {
            parts.add(Amounts.number(Math.min(done, total)) + " of " + Amounts.number(total));
        } else if (rows > 0) {
            parts.add(Amounts.count(rows, "row")).add(Amounts.bytes(bytes));
        }
        if (unit != Unit.ITEMS && hasPace()) {
            parts.add(Amounts.bytes(bytes * 1000 / elapsed.toMillis()) + "/s");
        }
        timeLeft().ifPresent(left -> parts.add(Times.span(left) + " left"));
        return parts.toString();
    }

    private boolean hasPace() {
        return done > 0 && elapsed.compareTo(ENOUGH_TO_ESTIMATE) >= 0;
    }
}
