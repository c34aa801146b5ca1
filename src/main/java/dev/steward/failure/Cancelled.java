package dev.steward.failure;

/** The user stopped the work. */
public final class Cancelled extends Failure {
    public Cancelled() {
        this("");
    }

    /** @param leftBehind what had been done by then */
    public Cancelled(String leftBehind) {
        this(Remedy.of(leftBehind));
    }

    public Cancelled(Remedy remedy) {
        super("Cancelled.", remedy);
    }
}
