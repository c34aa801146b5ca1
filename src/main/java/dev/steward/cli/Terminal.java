package dev.steward.cli;

import java.io.BufferedReader;
import java.io.PrintWriter;
import java.util.function.Supplier;

/**
 * The process's standard streams.
 *
 * @param interactive whether a person is there to be asked
 * @param hiddenLine reads a line without showing it
 */
public record Terminal(
        BufferedReader in, PrintWriter out, PrintWriter err, boolean interactive, Supplier<String> hiddenLine) {
    /** For streams that echo nothing. */
    public Terminal(BufferedReader in, PrintWriter out, PrintWriter err, boolean interactive) {
        this(in, out, err, interactive, () -> in.lines().findFirst().orElse(""));
    }
}
