package dev.steward.cli;

import dev.steward.job.Progress;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import org.jspecify.annotations.Nullable;

/** Shows work that takes a while: as a moving bar on a terminal, and as an occasional line in a log. */
final class ProgressLine implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(100);
    private static final int TICKS_BEFORE_BAR = 3;
    private static final int TICKS_BETWEEN_LOG_LINES = 30;
    private static final int BAR_WIDTH = 16;
    private static final int ACTIVITY_WIDTH = 56;
    private static final String ERASE_LINE = "\r\033[K";

    private final Terminal terminal;
    private final Timer timer = new Timer("steward-progress", true);
    private @Nullable Progress latest;
    private String shown = "";
    private int ticks;

    ProgressLine(Terminal terminal) {
        this.terminal = terminal;
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        tick();
                    }
                },
                TICK.toMillis(),
                TICK.toMillis());
    }

    synchronized void update(Progress progress) {
        latest = progress;
    }

    /** Erases the bar for other output, until the next update. */
    synchronized void clear() {
        if (terminal.interactive() && !shown.isEmpty()) {
            print(ERASE_LINE);
        }
        latest = null;
        shown = "";
        ticks = 0;
    }

    @Override
    public void close() {
        timer.cancel();
        clear();
    }

    private synchronized void tick() {
        if (latest == null) {
            return;
        }
        ticks++;
        String line = lineFor(latest);
        boolean due = terminal.interactive() ? ticks >= TICKS_BEFORE_BAR : ticks % TICKS_BETWEEN_LOG_LINES == 0;
        if (due && !line.equals(shown)) {
            // With line wrapping off, a narrow terminal cuts the line instead of scrolling.
            print(terminal.interactive() ? ERASE_LINE + "\033[?7l" + line + "\033[?7h" : line + System.lineSeparator());
            shown = line;
        }
    }

    private String lineFor(Progress progress) {
        String activity = TextTable.oneLine(progress.activity());
        if (progress.fraction().isEmpty()) {
            return activity + "…";
        }
        if (!terminal.interactive()) {
            return activity + ": " + progress.figures();
        }
        int filled = (int) (progress.fraction().orElseThrow() * BAR_WIDTH);
        return activity.substring(0, Math.min(activity.length(), ACTIVITY_WIDTH)) + "  " + "█".repeat(filled)
                + "░".repeat(BAR_WIDTH - filled) + " " + progress.figures();
    }

    private void print(String text) {
        terminal.err().print(text);
        terminal.err().flush();
    }
}
