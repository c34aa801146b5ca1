package dev.steward.failure;

/** Steward's own heap is full, not the server's memory. */
public final class OutOfMemory extends Failure {
    OutOfMemory() {
        super(
                "Steward ran out of memory on this machine. It may use " + megabytes() + " MB.",
                "Start Steward with more memory, for example with JAVA_OPTS=-Xmx" + 4 * megabytes()
                        + "m. If Steward was making a change, the journal shows which steps were done.");
    }

    private static long megabytes() {
        return Runtime.getRuntime().maxMemory() >> 20;
    }
}
