package dev.steward.diagnostics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.failure.Bug;
import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.storage.LocalFiles;
import dev.steward.text.Times;
import dev.steward.text.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.logging.FileHandler;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.stream.Stream;

/**
 * What was done and what went wrong, in a few rotating files. It takes only Steward's own words: those of a server or an
 * exception can quote a value.
 */
public record Log(Path folder) {
    private static final int FILE_BYTES = 1_000_000;
    private static final int FILES = 5;
    private static final int MOST_FRAMES = 30;
    private static final int MOST_CAUSES = 8;

    public void note(String event) {
        write(oneLine(event));
    }

    public void failure(String work, Failure failure) {
        var text = new StringBuilder(oneLine(work + ": " + failure.problem()));
        Stream.iterate(failure instanceof Bug ? failure.getCause() : null, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .forEach(cause -> {
                    text.append("\n  ").append(cause.getClass().getName());
                    Stream.of(cause.getStackTrace())
                            .limit(MOST_FRAMES)
                            .forEach(frame -> text.append("\n    at ").append(frame));
                });
        write(text.toString());
    }

    /** Oldest first. */
    List<String> lastLines(int count) {
        List<String> lines = Stream.of("steward-1.log", "steward-0.log")
                .flatMap(name ->
                        LocalFiles.readText(folder.resolve(name)).orElse("").lines())
                .toList();
        return lines.subList(Math.max(0, lines.size() - count), lines.size());
    }

    /** The file is open only during the write, so that the window and commands can share it. */
    private void write(String text) {
        synchronized (Log.class) {
            try {
                LocalFiles.createFolders(folder);
                var file = new FileHandler(
                        folder.toString().replace("%", "%%") + "/steward-%g.log", FILE_BYTES, FILES, true);
                file.setEncoding(UTF_8.name());
                file.setFormatter(new Line());
                file.publish(new LogRecord(Level.INFO, text));
                file.close();
            } catch (IOException | FileFailure unwritable) {
                // Work must not fail because its log cannot be written.
            }
        }
    }

    /** A message can repeat what was typed, and a misplaced URI may hold a password. */
    private static String oneLine(String text) {
        return Words.replacingControls(text, control -> " ").replaceAll("://.*@", "://…@");
    }

    private static final class Line extends Formatter {
        @Override
        public String format(LogRecord record) {
            return Times.exact(record.getInstant()) + " ["
                    + ProcessHandle.current().pid() + "] " + record.getMessage() + "\n";
        }
    }
}
