package dev.steward.ui.dialog;

/** Asks for confirmation of a loss that has no plan, such as discarding an edit. */
public final class ConfirmViewModel extends DialogModel {
    final String consequence;
    final String verb;

    private final String question;
    private final Runnable action;

    public ConfirmViewModel(String question, String consequence, String verb, Runnable action) {
        this.question = question;
        this.consequence = consequence;
        this.verb = verb;
        this.action = action;
    }

    public String question() {
        return question;
    }

    public void confirm() {
        close();
        action.run();
    }
}
