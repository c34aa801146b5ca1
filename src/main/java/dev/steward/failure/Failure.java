package dev.steward.failure;

/** Something went wrong in a way that the user can act on. Both front ends show it without a stack trace. */
public class Failure extends RuntimeException {
    private final String problem;
    private final String remedy;
    private final String detail;

    public Failure(String problem, String remedy) {
        this(problem, remedy, "");
    }

    public Failure(String problem, String remedy, String detail) {
        super((problem + " " + remedy).strip());
        this.problem = problem;
        this.remedy = remedy;
        this.detail = detail;
    }

    /** The failure itself, or one that presents an unforeseen exception. */
    public static Failure from(Throwable thrown) {
        return thrown instanceof Failure failure ? failure : new Bug(thrown);
    }

    /** For where a statement cannot stand: {@code damage.ifPresent(Failure::raise)}. */
    public void raise() {
        throw this;
    }

    /** What happened, as a sentence. */
    public String problem() {
        return problem;
    }

    /** What to do about it. */
    public String remedy() {
        return remedy;
    }

    /** The words of the server or the operating system; may be empty. */
    public String detail() {
        return detail;
    }
}
