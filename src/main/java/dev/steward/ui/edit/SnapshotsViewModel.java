package dev.steward.ui.edit;

import dev.steward.failure.Failure;
import dev.steward.meltano.IdFilter;
import dev.steward.meltano.history.SnapshotDeletion;
import dev.steward.meltano.history.Snapshots;
import dev.steward.meltano.history.StateFile;
import dev.steward.ui.command.Command;
import dev.steward.ui.dialog.ConfirmViewModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.screen.ConnectedDialog;
import dev.steward.workbench.Connection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Takes snapshots of all states, restores them whole or by ID, and deletes them. */
public final class SnapshotsViewModel extends ConnectedDialog {
    final SelectableRows<StateFile> snapshots = new SelectableRows<>(StateFile::path);
    final Loadable<List<String>> held = loadable();
    final SelectableRows<String> ids = new SelectableRows<>(id -> id);
    final StringProperty filter = new SimpleStringProperty("");

    private final StateReviews reviews;
    private final Loadable<Snapshots.Listing> listing = loadable();
    private final Loadable<List<String>> matching = loadable();
    private final StringProperty name = new SimpleStringProperty("");

    SnapshotsViewModel(StateReviews reviews) {
        super(reviews.context());
        this.reviews = reviews;
        runs(() -> Command.of("state snapshot create")
                .option("--name", name.get().strip())
                .on(context.connection()));
        listing.onChange(current -> {
            snapshots.setRows(current == null ? null : current.readable());
            snapshots.selectFirst(newest -> true);
        });
        held.loadFor(
                snapshots.selectedProperty(),
                (snapshot, job) -> List.copyOf(snapshot.rows().keySet()));
        held.onChange(current -> narrow());
        filter.addListener((property, old, current) -> narrow());
        matching.onChange(ids::setRows);
        refresh();
    }

    public Loadable<Snapshots.Listing> listing() {
        return listing;
    }

    public ObservableValue<@Nullable Failure> damage() {
        return listing.map(all -> all.failure().orElse(null));
    }

    public StringProperty nameProperty() {
        return name;
    }

    public void take() {
        String wanted = name.get().strip();
        Connection connection = context.connection();
        jobs.start(
                Messages.of("snapshots.takeSnapshot"),
                job -> store().take(wanted, connection.server().session(job), connection.tables(), job),
                snapshot -> Messages.of(
                        "snapshots.savedAs",
                        Messages.count("noun.state", snapshot.header().rows()),
                        Snapshots.nameOf(snapshot)),
                snapshot -> {
                    name.set("");
                    refresh();
                },
                context.showing(Messages.of("snapshots.snapshotFailed"), this::refresh));
    }

    public boolean isReadOnly() {
        return context.isReadOnly();
    }

    public void deleteSelected() {
        snapshots
                .selected()
                .filter(any -> !isReadOnly())
                .map(Snapshots::nameOf)
                .ifPresent(
                        chosen -> jobs.read(job -> store().deletionOf(List.of(chosen)), this::confirm, notDeleted()));
    }

    private void confirm(SnapshotDeletion deletion) {
        var question = new ConfirmViewModel(
                deletion.title() + "?", deletion.warning(), Messages.of("common.delete"), () -> delete(deletion));
        context.open(question.runs(() -> Command.of("state snapshot delete").arguments(deletion.names())));
    }

    private void delete(SnapshotDeletion deletion) {
        jobs.start(
                deletion.title(),
                job -> deletion.apply(reviews.reviews().journal(), job),
                entry -> Messages.of("snapshots.deleted", deletion.subject()),
                entry -> {
                    refresh();
                    reviews.afterwards().run();
                },
                notDeleted());
    }

    private Consumer<Failure> notDeleted() {
        return context.showing(Messages.of("snapshots.notDeleted"), this::refresh);
    }

    public void restoreAll() {
        restore(Set.of());
    }

    public void restoreSelected() {
        if (!ids.selection().getValue().isEmpty()) {
            restore(Set.copyOf(ids.selection().getValue()));
        }
    }

    private void restore(Set<String> chosen) {
        snapshots
                .selected()
                .ifPresent(snapshot -> reviews.review(
                                Messages.of("snapshots.restore"),
                                edits -> edits.restore(snapshot, chosen),
                                () -> Command.of("state snapshot restore", Snapshots.nameOf(snapshot))
                                        .arguments(chosen))
                        .afterSuccess(this::close));
    }

    private void refresh() {
        listing.update(job -> store().list());
    }

    private void narrow() {
        List<String> all = held.get().orElse(List.of());
        Predicate<String> wanted = IdFilter.search(filter.get());
        matching.update(job -> all.stream().filter(wanted).toList());
    }

    private Snapshots store() {
        return reviews.reviews().history().snapshots();
    }
}
