package dev.steward.ui.edit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.Refusal;
import dev.steward.job.Work;
import dev.steward.journal.Plan;
import dev.steward.meltano.edit.Overtaken;
import dev.steward.meltano.edit.StateEdits;
import dev.steward.meltano.edit.StateInput;
import dev.steward.meltano.exchange.StateImport;
import dev.steward.meltano.history.StateVersion;
import dev.steward.meltano.state.Bookmark;
import dev.steward.meltano.state.StateFlag;
import dev.steward.meltano.state.StateText;
import dev.steward.meltano.state.StoredState;
import dev.steward.text.Amounts;
import dev.steward.ui.dialog.PromptViewModel;
import dev.steward.ui.screen.ScreenContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Every change of states that the window offers. */
public final class StateActions {
    private static final String EMPTY_STATE = "{\n  \"singer_state\": {\n    \"bookmarks\": {}\n  }\n}";

    private final ScreenContext context;
    private final Reviewer reviewer;
    private final Supplier<List<String>> knownIds;
    private final Consumer<String> reveal;

    /**
     * @param changed runs after any change
     * @param reveal takes an ID that has come into being
     */
    public StateActions(
            ScreenContext context, Supplier<List<String>> knownIds, Runnable changed, Consumer<String> reveal) {
        this.context = context;
        this.reviewer = new Reviewer(context, changed);
        this.knownIds = knownIds;
        this.reveal = reveal;
    }

    public void create() {
        askForId(
                new PromptViewModel.Question(
                        "New state",
                        "meltano run uses the ID <environment>:<extractor>-to-<loader>.",
                        "State ID",
                        "Continue"),
                "",
                (id, done) -> {
                    if (knownIds.get().contains(id)) {
                        context.dialogs()
                                .showFailure(
                                        "New state",
                                        new Refusal(
                                                "There is a state " + id + " already.",
                                                "Choose another ID, or edit that state."));
                        return;
                    }
                    done.run();
                    openEditor(
                                    "Create " + id,
                                    "It becomes the completed half.",
                                    job -> EMPTY_STATE,
                                    (edits, json) -> edits.edit(id, null, json))
                            .closedProperty()
                            .addListener(closed -> reveal.accept(id));
                });
    }

    /** Once the edit has been refused because the state changed, it can be reviewed against the new one. */
    public void edit(StoredState shown) {
        var overtaken = new AtomicBoolean();
        String explanation = shown.state().fault().equals(Optional.of(StateFlag.UNREADABLE))
                ? "This is as much of the state as could be laid out. Saving replaces both halves."
                : "This is what a run would start from. Saving replaces both halves.";
        openEditor("Edit " + shown.stateId(), explanation, job -> StateText.draft(shown.state()), (edits, json) -> {
            try {
                return overtaken.get()
                        ? edits.overrule(shown.stateId(), json)
                        : edits.edit(shown.stateId(), shown, json);
            } catch (Overtaken refusal) {
                overtaken.set(true);
                throw new Refusal(
                        refusal.problem(),
                        "Nothing was changed, and your text is kept. A run may be under way. Try again to compare your text with the new state.");
            }
        });
    }

    public void mergeText(String id) {
        openEditor(
                "Merge into " + id,
                "This is laid over the state: objects merge, other values replace, and nothing is removed.",
                job -> EMPTY_STATE,
                (edits, json) -> edits.merge(id, json));
    }

    public void setFromFile(String id) {
        context.dialogs()
                .chooseFile("Replace " + id)
                .ifPresent(file -> reviewer.review("Replace", edits -> edits.set(id, StateInput.read(file))));
    }

    public void mergeFile(String id) {
        context.dialogs()
                .chooseFile("Merge into " + id)
                .ifPresent(file -> reviewer.review("Merge", edits -> edits.merge(id, StateInput.read(file))));
    }

    public void mergeInto(String from) {
        askForTarget(
                "Merge",
                from,
                "It is laid over the target: objects merge, other values replace, and nothing is removed.",
                (edits, to) -> edits.mergeFrom(from, to));
    }

    public void copy(String from) {
        askForTarget("Copy", from, "A state under the target ID is replaced.", (edits, to) -> edits.copy(from, to));
    }

    public void move(String from) {
        askForTarget(
                "Move",
                from,
                "For a pipeline whose environment, plugin or suffix has been renamed.",
                (edits, to) -> edits.move(from, to));
    }

    public void clear(List<String> ids) {
        reviewer.review("Clear", edits -> edits.clear(Set.copyOf(ids)));
    }

    public void reset(String id, List<String> streams) {
        reviewer.review("Reset", edits -> edits.streams().reset(id, streams));
    }

    public void rewind(String id, Bookmark bookmark) {
        context.dialogs().open(new RewindViewModel(reviewer, id, bookmark));
    }

    public void mergeStreams(String from, List<String> streams) {
        askForTarget(
                "Copy",
                Amounts.some(streams),
                "",
                "These bookmarks replace the target's own. Its other streams stay as they are.",
                (edits, to) -> edits.streams().merge(from, to, streams));
    }

    public void rollBack(StateVersion version) {
        reviewer.review("Roll back", edits -> edits.rollBack(version));
    }

    public void importFile() {
        context.dialogs().chooseFile("Import states").ifPresent(this::importFrom);
    }

    public void importFolder() {
        context.dialogs().chooseFolder("Import a folder of state.json files").ifPresent(this::importFrom);
    }

    public void openSnapshots() {
        context.dialogs().open(new SnapshotsViewModel(reviewer));
    }

    private void importFrom(Path source) {
        context.jobs()
                .start(
                        "Read " + source.getFileName(),
                        job -> StateImport.read(source, job),
                        read -> "It is " + read.shape().words() + ".",
                        this::reviewImport,
                        failure -> context.dialogs().showFailure("Nothing was imported", failure));
    }

    private void reviewImport(StateImport read) {
        if (!read.needsId()) {
            reviewer.review("Import", edits -> edits.take(read, read.under(null)));
            return;
        }
        askForId(
                new PromptViewModel.Question(
                        read.title(), "This is " + read.shape().words() + ", and names no ID.", "Import as", "Review"),
                read.suggestedId(),
                (id, done) -> reviewer.review("Import", edits -> edits.take(read, read.under(id)))
                        .afterSuccess(() -> {
                            done.run();
                            reveal.accept(id);
                        }));
    }

    private void askForTarget(
            String verb, String from, String explanation, BiFunction<StateEdits, String, Plan> planner) {
        askForTarget(verb, from, from, explanation, planner);
    }

    private void askForTarget(
            String verb,
            String subject,
            String initial,
            String explanation,
            BiFunction<StateEdits, String, Plan> planner) {
        askForId(
                new PromptViewModel.Question(verb + " " + subject, explanation, "Target ID", "Review"),
                initial,
                (to, done) -> reviewer.review(verb, edits -> planner.apply(edits, to))
                        .afterSuccess(() -> {
                            done.run();
                            reveal.accept(to);
                        }));
    }

    private void askForId(PromptViewModel.Question question, String initial, BiConsumer<String, Runnable> action) {
        context.dialogs().open(new PromptViewModel(context.jobs(), question, initial, knownIds.get(), action));
    }

    private EditorViewModel openEditor(
            String title, String explanation, Work<String> draft, BiFunction<StateEdits, ObjectNode, Plan> planner) {
        var editor = new EditorViewModel(reviewer, title, explanation, draft, planner);
        context.dialogs().open(editor);
        return editor;
    }
}
