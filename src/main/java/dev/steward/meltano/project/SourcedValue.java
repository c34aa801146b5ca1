package dev.steward.meltano.project;

/** A value, and where it came from. */
record SourcedValue(String value, String origin) {
    /** The value is left out because it may be a password. */
    @Override
    public String toString() {
        return origin;
    }
}
