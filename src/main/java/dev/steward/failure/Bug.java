package dev.steward.failure;

import java.io.PrintWriter;
import java.io.StringWriter;

/** An unexpected exception. Its detail is the stack trace. */
public final class Bug extends Failure {
    Bug(Throwable cause) {
        super(
                "Steward ran into an internal error (" + cause.getClass().getSimpleName() + ").",
                "Check the journal for what was done, and report the error with its details.",
                traceOf(cause));
        initCause(cause);
    }

    private static String traceOf(Throwable cause) {
        var trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }
}
