package dev.steward.json;

import dev.steward.failure.BadInput;

/** Text that is not JSON. Whoever knows where it came from turns this into a failure with a remedy. */
public final class InvalidJson extends Exception {
    private final String reason;

    InvalidJson(String reason) {
        super(reason);
        this.reason = reason;
    }

    /** Says where the fault is, and never quotes the text. */
    public String reason() {
        return reason;
    }

    /** For text that a user gave. */
    public BadInput in(String source) {
        return new BadInput(source + " is not valid JSON: " + reason + ".", "Correct the JSON, and try again.");
    }
}
