package dev.steward.ui.dialog;

import dev.steward.meltano.IdFilter;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.jobs.Loadable;
import java.util.List;
import java.util.function.BiConsumer;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/** Asks for one name, and offers known ones as the user types. */
public final class PromptViewModel extends DialogModel {
    private static final int SUGGESTIONS = 100;

    /** The words of a prompt. */
    public record Question(String title, String explanation, String label, String verb) {}

    final Question question;
    final boolean suggesting;

    private final BiConsumer<String, Runnable> action;
    private final StringProperty answer;
    private final Loadable<List<String>> suggestions;

    /** @param action takes the answer, and what closes the prompt: it stays open until the answer has proved good */
    public PromptViewModel(
            JobRunner jobs,
            Question question,
            String initial,
            List<String> known,
            BiConsumer<String, Runnable> action) {
        this.question = question;
        this.action = action;
        suggesting = !known.isEmpty();
        answer = new SimpleStringProperty(initial);
        suggestions = new Loadable<>(jobs);
        answer.addListener((property, old, current) -> suggest(known, current));
        suggest(known, "");
    }

    public StringProperty answerProperty() {
        return answer;
    }

    public ObservableValue<List<String>> suggestions() {
        return suggestions.orElse(List.of());
    }

    public void accept() {
        if (!answer.get().isBlank()) {
            action.accept(answer.get(), this::close);
        }
    }

    private void suggest(List<String> known, String typed) {
        // A name that was picked from the list must not narrow it to itself.
        if (!suggestions().getValue().contains(typed)) {
            suggestions.update(job -> known.stream()
                    .filter(IdFilter.search(typed))
                    .limit(SUGGESTIONS)
                    .toList());
        }
    }
}
