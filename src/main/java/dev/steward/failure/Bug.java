package dev.steward.failure;

import org.apache.commons.lang3.exception.ExceptionUtils;

/** An unexpected exception. Its detail is the stack trace. */
public final class Bug extends Failure {
    Bug(Throwable cause) {
        super(
                "Steward ran into an internal error (" + cause.getClass().getSimpleName() + ").",
                "Check the journal for what was done, and report the error with its details.",
                ExceptionUtils.getStackTrace(cause));
        initCause(cause);
    }
}
