package dev.steward.ui.journal;

import dev.steward.failure.Failure;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Choice;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.Screen;
import dev.steward.ui.screen.ScreenContext;
import java.time.Clock;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The changes made from this machine, on any server. */
public final class JournalViewModel implements Screen {
    private final ScreenContext context;
    private final Loadable<Journal.Contents> contents;
    private final Choice<JournalEntry> entries = new Choice<>(JournalEntry::id);

    public JournalViewModel(ScreenContext context) {
        this.context = context;
        contents = context.loadable();
        contents.valueProperty().addListener((property, old, current) -> {
            entries.setRows(current == null ? null : current.entries());
            entries.selectSomething();
        });
    }

    @Override
    public void refresh() {
        contents.update(job -> context.workbench().journal().read());
    }

    public Loadable<Journal.Contents> contents() {
        return contents;
    }

    public Choice<JournalEntry> entries() {
        return entries;
    }

    public ObservableValue<@Nullable Failure> damage() {
        return contents.valueProperty().map(read -> read.damage().orElse(null));
    }

    public boolean isUndone(JournalEntry entry) {
        return contents.get().filter(all -> all.isUndone(entry)).isPresent();
    }

    /** Why the selected entry cannot be undone from here; empty if it can. */
    public ObservableValue<String> obstacle() {
        return Bindings.createStringBinding(
                () -> entries.selected().map(this::obstacleTo).orElse(""),
                entries.selectedProperty(),
                contents.valueProperty());
    }

    public void undoSelected() {
        entries.selected()
                .ifPresent(entry -> context.dialogs().open(PlanViewModel.undoing(context, entry, this::refresh)));
    }

    public Clock clock() {
        return context.clock();
    }

    private String obstacleTo(JournalEntry entry) {
        if (!entry.origin().serverId().equals(context.connection().server().id())) {
            return "Connect to its server to undo it.";
        }
        return isUndone(entry) ? "It has been undone." : entry.mayHaveChanged() ? "" : "It changed nothing.";
    }
}
