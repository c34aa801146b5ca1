package dev.steward.ui.edit;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.Failure;
import dev.steward.job.Work;
import dev.steward.journal.Plan;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.edit.StateEdits;
import dev.steward.meltano.edit.StateInput;
import dev.steward.meltano.state.State;
import dev.steward.ui.command.Command;
import dev.steward.ui.dialog.ConfirmViewModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ConnectedDialog;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/**
 * Edits a state as text, and checks it as the user types. No lock is held meanwhile, and the text is kept if the plan
 * is refused.
 */
public final class EditorViewModel extends ConnectedDialog {
    private static final int LONGEST = 500_000;
    private static final int LONGEST_LINE = 20_000;

    /** The result of checking a text: its JSON if it parses, and its mistake if it has one. */
    private record CheckedText(
            String text,
            @Nullable ObjectNode json,
            @Nullable Failure mistake) {}

    final String title;
    final String explanation;

    private final StateReviews reviews;
    private final BiFunction<StateEdits, ObjectNode, Plan> planner;
    private final Supplier<Command> command;
    private final Loadable<String> draft = loadable();
    private final Loadable<CheckedText> checked = loadable();
    private final StringProperty text = new SimpleStringProperty("");

    EditorViewModel(
            StateReviews reviews,
            String title,
            String explanation,
            Work<String> start,
            BiFunction<StateEdits, ObjectNode, Plan> planner,
            Supplier<Command> command) {
        super(reviews.context());
        this.command = command;
        this.reviews = reviews;
        this.title = title;
        this.explanation = explanation;
        this.planner = planner;
        text.addListener((property, old, current) -> checked.update(job -> check(current)));
        draft.onChange(current -> text.set(requireNonNullElse(current, "")));
        draft.load(job -> requireEditable(start.run(job)).replaceAll("\\r\\n?", "\n"));
    }

    public Loadable<String> draft() {
        return draft;
    }

    public StringProperty textProperty() {
        return text;
    }

    public ObservableValue<@Nullable Failure> mistake() {
        return checked.map(CheckedText::mistake);
    }

    public ObservableValue<Boolean> valid() {
        return checked.map(current -> current.mistake() == null).orElse(false);
    }

    public ObservableValue<Boolean> wrappable() {
        return checked.map(CheckedText::json)
                .map(json -> !json.has(State.WRAPPER))
                .orElse(false);
    }

    public void wrap() {
        rewrite(json -> JsonWriter.object().set(State.WRAPPER, json));
    }

    public void format() {
        rewrite(json -> json);
    }

    /** Parses anew, because the check may be a keystroke behind. */
    public void review() {
        String typed = text.get();
        reviews.review(
                        Messages.of("editor.save"),
                        edits -> planner.apply(edits, StateInput.parse(typed, Messages.of("editor.text"))),
                        () -> command.get().attaching(new Command.Attachment("--file", "state.json", typed)))
                .afterSuccess(this::close);
    }

    @Override
    public void dismiss() {
        if (!hasUnsavedWork()) {
            close();
        } else {
            context.open(new ConfirmViewModel(
                    Messages.of("editor.discardYourEdit"),
                    Messages.of("editor.itHasNotBeen"),
                    Messages.of("common.discard"),
                    this::close));
        }
    }

    @Override
    public boolean hasUnsavedWork() {
        return !text.get().equals(draft.get().orElse(""));
    }

    private void rewrite(Function<ObjectNode, JsonNode> change) {
        checked.get()
                .filter(current -> current.text().equals(text.get()))
                .map(CheckedText::json)
                .map(change)
                .map(JsonWriter::readable)
                .ifPresent(text::set);
    }

    private static CheckedText check(String text) {
        ObjectNode json = null;
        try {
            json = StateInput.parse(text, Messages.of("editor.text"));
            return new CheckedText(text, StateInput.requireWrapped(json), null);
        } catch (Failure mistake) {
            return new CheckedText(text, json, mistake);
        }
    }

    private static String requireEditable(String text) {
        if (text.length() > LONGEST || text.lines().anyMatch(line -> line.length() > LONGEST_LINE)) {
            throw new Failure(Messages.of("editor.thisStateIsToo"), Messages.of("editor.resetOrRewindIts"));
        }
        return text;
    }
}
