package dev.steward.failure;

/** The user stopped the work. */
public final class Cancelled extends Failure {
    public Cancelled() {
        this("");
    }

    /** @param leftBehind tells the user what was already done */
    public Cancelled(String leftBehind) {
        this(Remedy.of(leftBehind));
    }

    public Cancelled(Remedy remedy) {
        super("Cancelled.", remedy);
    }
}
