package dev.steward.ui.journal;

import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.meltano.IdFilter;
import dev.steward.meltano.edit.StateUndo;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.restore.AsideViewModel;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.MenuAction;
import dev.steward.ui.screen.Screen;
import dev.steward.workbench.MissingGrants;
import java.util.List;
import java.util.function.Predicate;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The changes made from this machine, on any server. */
public final class JournalViewModel extends ConnectedModel implements Screen {
    final Loadable<Journal.Contents> contents = loadable();
    final SelectableRows<JournalEntry> entries = new SelectableRows<>(JournalEntry::id);
    final StringProperty filter = new SimpleStringProperty("");

    private final PlanReviews reviews;
    private final Loadable<String> changes = loadable();

    public JournalViewModel(PlanReviews reviews) {
        super(reviews.context());
        this.reviews = reviews;
        contents.onChange(current -> narrow());
        filter.addListener((property, old, current) -> narrow());
        changes.loadFor(entries.selectedProperty(), (entry, job) -> StateUndo.changesOf(entry, reviews.history()));
    }

    @Override
    public void refresh() {
        contents.update(job -> reviews.journal().read());
    }

    @Override
    public List<MenuAction> menuActions() {
        return List.of(
                new MenuAction(
                                Messages.of("journal.undoLatestChange"),
                                () -> reviews.undo(Messages.of("journal.undoLatestChangeTitle"), null, this::refresh)
                                        // The journal is the page beneath the dialog.
                                        .offer(RemedyOffers.NONE.on(Action.SHOW_JOURNAL, this::refresh)))
                        .deniedBecause(missingGrants().ofAnyUndo()),
                new MenuAction(Messages.of("journal.tablesThatAreSet"), this::showSetAside));
    }

    public ObservableValue<@Nullable Failure> damage() {
        return contents.map(read -> read.damage().orElse(null));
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

    public void showSetAside() {
        context.open(new AsideViewModel(reviews, this::refresh));
    }

    public void undoSelected() {
        entries.selected().ifPresent(entry -> reviews.undo(entry, this::refresh));
    }

    /** Empty for an entry that has no diff. */
    public ObservableValue<String> changes() {
        return changes.orElse("");
    }

    private String obstacleTo(JournalEntry entry) {
        if (entry.origin().serverId().isEmpty()) {
            return Messages.of("journal.thisCannotBeUndone");
        }
        if (!entry.isOn(context.server().id())) {
            return Messages.of("journal.connectToItsServer");
        }
        return isUndone(entry)
                ? Messages.of("journal.itHasBeenUndone")
                : entry.mayHaveChanged() ? missingGrants().ofUndoing(entry) : Messages.of("journal.itChangedNothing");
    }

    private MissingGrants missingGrants() {
        return new MissingGrants(context.connection());
    }

    private void narrow() {
        Predicate<String> wanted = IdFilter.search(filter.get());
        // Otherwise Undo would keep pointing at an old entry while newer changes are made.
        entries.setRowsFollowingNewest(contents.get().map(Journal.Contents::listed).orElse(List.of()).stream()
                .filter(entry ->
                        wanted.test(entry.title() + " " + entry.origin().address() + " " + entry.id()))
                .toList());
        entries.selectSomething();
    }
}
