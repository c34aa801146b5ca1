package dev.steward.ui.journal;

import dev.steward.failure.Failure;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Choice;
import dev.steward.ui.screen.Screen;
import dev.steward.ui.screen.ScreenContext;
import java.time.Clock;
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

    public Clock clock() {
        return context.clock();
    }
}
