package dev.steward.cli;

import java.io.BufferedReader;
import java.io.PrintWriter;

/**
 * The process's standard streams.
 *
 * @param interactive whether a person is there to be asked
 */
public record Terminal(BufferedReader in, PrintWriter out, PrintWriter err, boolean interactive) {}
