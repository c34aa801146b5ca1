package dev.steward.ui.edit;

import dev.steward.failure.Refusal;
import dev.steward.journal.Plan;
import dev.steward.meltano.edit.StateChangedMeanwhile;
import dev.steward.meltano.edit.StateEdits;
import dev.steward.meltano.edit.StateInput;
import dev.steward.meltano.exchange.StateImport;
import dev.steward.meltano.history.StateVersion;
import dev.steward.meltano.state.Bookmark;
import dev.steward.meltano.state.StateFlag;
import dev.steward.meltano.state.StateText;
import dev.steward.meltano.state.StoredState;
import dev.steward.text.Amounts;
import dev.steward.ui.command.Command;
import dev.steward.ui.dialog.PromptViewModel;
import dev.steward.ui.model.Messages;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.screen.ConnectedModel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Every change of states that the window offers. */
public final class StateActions extends ConnectedModel {
    private static final String EMPTY_STATE = "{\n  \"singer_state\": {\n    \"bookmarks\": {}\n  }\n}";

    private final StateReviews stateReviews;
    private final Supplier<List<String>> knownIds;
    private final Consumer<String> reveal;

    /**
     * @param changed runs after any change
     * @param reveal takes an ID that has come into being
     */
    public StateActions(
            PlanReviews reviews, Supplier<List<String>> knownIds, Runnable changed, Consumer<String> reveal) {
        super(reviews.context());
        this.stateReviews = new StateReviews(reviews, changed);
        this.knownIds = knownIds;
        this.reveal = reveal;
    }

    public void create() {
        askForId(
                new PromptViewModel.Question(
                        Messages.of("stateActions.newState"),
                        Messages.of("stateActions.meltanoRunUsesId"),
                        Messages.of("common.stateId"),
                        Messages.of("stateActions.continue")),
                "",
                (id, done) -> {
                    if (knownIds.get().contains(id)) {
                        context.dialogs()
                                .showFailure(
                                        Messages.of("stateActions.newState"),
                                        new Refusal(
                                                Messages.of("stateActions.thereIsStateAlready", id),
                                                Messages.of("stateActions.chooseAnotherIdOr")));
                        return;
                    }
                    done.run();
                    var editor = new EditorViewModel(
                            stateReviews,
                            Messages.of("stateActions.create", id),
                            Messages.of("stateActions.itBecomesCompletedHalf"),
                            job -> EMPTY_STATE,
                            (edits, json) -> edits.edit(id, null, json),
                            () -> Command.of("state set", id));
                    context.open(editor);
                    editor.closedProperty().addListener(closed -> reveal.accept(id));
                });
    }

    /** Once the edit has been refused because the state changed, it can be reviewed against the new one. */
    public void edit(StoredState shown) {
        var overtaken = new AtomicBoolean();
        String explanation = shown.state().fault().equals(Optional.of(StateFlag.UNREADABLE))
                ? Messages.of("stateActions.thisIsAsMuch")
                : Messages.of("stateActions.thisIsWhatRun");
        context.open(new EditorViewModel(
                stateReviews,
                Messages.of("stateActions.edit", shown.stateId()),
                explanation,
                job -> StateText.draft(shown.state()),
                (edits, json) -> {
                    try {
                        return overtaken.get()
                                ? edits.overwrite(shown.stateId(), json)
                                : edits.edit(shown.stateId(), shown, json);
                    } catch (StateChangedMeanwhile refusal) {
                        overtaken.set(true);
                        throw new Refusal(refusal.problem(), Messages.of("stateActions.nothingWasChangedAnd"));
                    }
                },
                () -> Command.of("state set", shown.stateId())));
    }

    public void mergeText(String id) {
        context.open(new EditorViewModel(
                stateReviews,
                Messages.of("stateActions.mergeInto", id),
                Messages.of("stateActions.thisIsLaidOver"),
                job -> EMPTY_STATE,
                (edits, json) -> edits.merge(id, json),
                () -> Command.of("state merge", id)));
    }

    public void setFromFile(String id) {
        context.dialogs()
                .chooseFile(Messages.of("stateActions.replace", id))
                .ifPresent(file -> stateReviews.review(
                        Messages.of("stateActions.replaceTitle"),
                        edits -> edits.set(id, StateInput.read(file)),
                        () -> Command.of("state set", id).option("--file", file.toAbsolutePath())));
    }

    public void mergeFile(String id) {
        context.dialogs()
                .chooseFile(Messages.of("stateActions.mergeInto", id))
                .ifPresent(file -> stateReviews.review(
                        Messages.of("stateActions.merge"),
                        edits -> edits.merge(id, StateInput.read(file)),
                        () -> Command.of("state merge", id).option("--file", file.toAbsolutePath())));
    }

    public void mergeInto(String from) {
        askForTarget(
                Messages.of("stateActions.merge"),
                from,
                Messages.of("stateActions.itIsLaidOver"),
                (edits, to) -> edits.mergeFrom(from, to),
                to -> Command.of("state merge", to).each("--from", List.of(from)));
    }

    public void copy(String from) {
        askForTarget(
                Messages.of("common.copy"),
                from,
                Messages.of("stateActions.stateUnderTargetId"),
                (edits, to) -> edits.copy(from, to),
                to -> Command.of("state copy", from, to));
    }

    public void move(String from) {
        askForTarget(
                Messages.of("stateActions.move"),
                from,
                Messages.of("stateActions.forPipelineWhoseEnvironment"),
                (edits, to) -> edits.move(from, to),
                to -> Command.of("state move", from, to));
    }

    public void clear(List<String> ids) {
        stateReviews.review(
                Messages.of("stateActions.clear"),
                edits -> edits.clear(Set.copyOf(ids)),
                () -> Command.of("state clear").arguments(ids));
    }

    public void reset(String id, List<String> streams) {
        stateReviews.review(
                Messages.of("stateActions.reset"),
                edits -> edits.streams().reset(id, streams),
                () -> Command.of("state reset-stream", id).arguments(streams));
    }

    public void rewind(String id, Bookmark bookmark) {
        context.open(new RewindViewModel(stateReviews, id, bookmark));
    }

    public void mergeStreams(String from, List<String> streams) {
        askForTarget(
                Messages.of("common.copy"),
                Amounts.some(streams),
                "",
                Messages.of("stateActions.theseBookmarksReplaceTarget"),
                (edits, to) -> edits.streams().merge(from, to, streams),
                to -> Command.of("state merge", to)
                        .each("--from", List.of(from))
                        .each("--stream", streams));
    }

    public void rollBack(StateVersion version) {
        stateReviews.review(
                Messages.of("stateActions.rollBack"),
                edits -> edits.rollBack(version),
                () -> Command.of("state rollback", version.row().stateId(), version.id()));
    }

    public void importFile() {
        context.dialogs().chooseFile(Messages.of("stateActions.importStates")).ifPresent(this::importFrom);
    }

    public void importFolder() {
        context.dialogs()
                .chooseFolder(Messages.of("stateActions.importFolderOfState"))
                .ifPresent(this::importFrom);
    }

    public void openSnapshots() {
        context.open(new SnapshotsViewModel(stateReviews));
    }

    private void importFrom(Path source) {
        jobs.start(
                Messages.of("stateActions.read", source.getFileName()),
                job -> StateImport.read(source, job),
                read -> Messages.of("stateActions.itIs", read.shape().words()),
                this::reviewImport,
                context.showing(Messages.of("stateActions.nothingWasImported")));
    }

    private void reviewImport(StateImport read) {
        if (!read.needsId()) {
            stateReviews.review(
                    Messages.of("stateActions.import"),
                    edits -> edits.importStates(read, read.under(null)),
                    () -> Command.of("state import", read.source().toAbsolutePath()));
            return;
        }
        askForId(
                new PromptViewModel.Question(
                        read.title(),
                        Messages.of("stateActions.thisIsAndNames", read.shape().words()),
                        Messages.of("stateActions.importAs"),
                        Messages.of("common.review")),
                read.suggestedId(),
                reviewing(
                        Messages.of("stateActions.import"),
                        (edits, id) -> edits.importStates(read, read.under(id)),
                        id -> Command.of("state import", read.source().toAbsolutePath())
                                .option("--id", id)));
    }

    private void askForTarget(
            String verb,
            String from,
            String explanation,
            BiFunction<StateEdits, String, Plan> planner,
            Function<String, Command> command) {
        askForTarget(verb, from, from, explanation, planner, command);
    }

    private void askForTarget(
            String verb,
            String subject,
            String initial,
            String explanation,
            BiFunction<StateEdits, String, Plan> planner,
            Function<String, Command> command) {
        askForId(
                new PromptViewModel.Question(
                        verb + " " + subject,
                        explanation,
                        Messages.of("stateActions.targetId"),
                        Messages.of("common.review")),
                initial,
                reviewing(verb, planner, command));
    }

    /** The prompt closes, and the state with the given ID is shown, only once the plan has been applied. */
    private BiConsumer<String, Runnable> reviewing(
            String verb, BiFunction<StateEdits, String, Plan> planner, Function<String, Command> command) {
        return (id, closePrompt) -> stateReviews
                .review(verb, edits -> planner.apply(edits, id), () -> command.apply(id))
                .afterSuccess(() -> {
                    closePrompt.run();
                    reveal.accept(id);
                });
    }

    private void askForId(PromptViewModel.Question question, String initial, BiConsumer<String, Runnable> action) {
        context.open(new PromptViewModel(jobs, question, initial, knownIds.get(), action));
    }
}
