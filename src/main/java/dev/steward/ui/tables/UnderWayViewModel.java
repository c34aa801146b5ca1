package dev.steward.ui.tables;

import dev.steward.activity.Activity;
import dev.steward.activity.DetachedPart;
import dev.steward.activity.ListedTable;
import dev.steward.activity.TableMutation;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import dev.steward.text.Words;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.screen.ConnectedModel;
import java.util.List;
import javafx.beans.value.ObservableValue;

/** A table's unfinished mutations and detached parts. */
final class UnderWayViewModel extends ConnectedModel implements TableTab {
    final Loadable<Activity> activity = loadable();
    final SelectableRows<TableMutation> mutations = new SelectableRows<>(TableMutation::id);
    final SelectableRows<DetachedPart> parts = new SelectableRows<>(part -> List.of(part.disk(), part.name()));

    private final TableActions actions;

    UnderWayViewModel(TableActions actions) {
        super(actions.context());
        this.actions = actions;
        activity.onChange(current -> {
            mutations.setRows(current == null ? null : current.mutations());
            parts.setRows(current == null ? null : current.detachedParts());
            if (current != null && mutations.selected().isEmpty()) {
                // The oldest mutation holds up the later ones.
                mutations.select(current.mutations().stream().reduce((newer, older) -> older).stream()
                        .toList());
            }
            parts.selectSomething();
        });
    }

    @Override
    public void read(ListedTable table) {
        activity.update(job -> Activity.of(table.name(), context.session(job)));
    }

    @Override
    public void clear() {
        activity.clear();
    }

    ObservableValue<String> disks() {
        return activity.map(current -> Words.listed(current.disks().stream()
                .map(disk ->
                        Messages.of("underWay.disk", disk.name(), Amounts.bytes(disk.freeBytes()), disk.percentUsed()))
                .toArray(String[]::new)));
    }

    /** Why the selected parts cannot be attached. Empty if they can. */
    ObservableValue<String> obstacle() {
        return parts.selection()
                .map(chosen -> chosen.stream()
                        .map(DetachedPart::whyNotAttachable)
                        .filter(why -> !why.isEmpty())
                        .findFirst()
                        .orElse(""));
    }

    void kill() {
        mutations.selected().ifPresent(actions::kill);
    }

    void attach() {
        List<DetachedPart> chosen = parts.selection().getValue();
        actions.attach(
                chosen.get(0).table(), chosen.stream().map(DetachedPart::name).toList(), false);
    }

    void showMutation() {
        mutations
                .selected()
                .ifPresent(mutation -> context.open(new FullTextViewModel(
                        mutation.id(), Times.exact(mutation.createdAt()), mutation.statement(), true)));
    }

    ObservableValue<Boolean> attachable() {
        return parts.selection()
                .map(chosen -> !chosen.isEmpty()
                        && chosen.stream()
                                .allMatch(part -> part.whyNotAttachable().isEmpty()));
    }
}
