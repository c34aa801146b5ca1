package dev.steward.schema;

/** Text that is not one single CREATE or ATTACH statement. */
public final class NotADefinition extends Exception {
    private final String reason;

    NotADefinition(String reason) {
        super(reason);
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }
}
