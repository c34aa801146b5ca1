package dev.steward.ui.tables;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import dev.steward.activity.ListedTable;
import dev.steward.activity.LiveTables;
import dev.steward.activity.SavedTable;
import dev.steward.backup.repository.SavedRepositories.Named;
import dev.steward.job.Work;
import dev.steward.journal.Note;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.text.Words;
import dev.steward.ui.dialog.ReportViewModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.FocusRequest;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.restore.RestoreWizard;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.Screen;
import dev.steward.ui.screen.SearchResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Every table that is live, can be undropped or is in a backup, and how well each is protected. */
public final class TablesViewModel extends ConnectedModel implements Screen {
    final Loadable<Listing> listing;
    final StringProperty filter = new SimpleStringProperty("");
    final BooleanProperty onlyUnprotected = new SimpleBooleanProperty();
    final SelectableRows<ListedTable> rows = new SelectableRows<>(ListedTable::name);
    final TableDetailViewModel detail;

    /** The table that a search or a link has led to. */
    final FocusRequest<TableName> focus = new FocusRequest<>();

    private final TableActions actions;
    private final TableListing source;
    private @Nullable TableName awaited;

    /** The Overview reads the listing too. Until the user has come to this page, no table is selected, so no tab reads anything. */
    private boolean visited;

    public TablesViewModel(RestoreWizard wizard, TableListing source) {
        super(wizard.context());
        this.source = source;
        actions = new TableActions(wizard, source, this::refresh);
        listing = source.listing();
        detail = new TableDetailViewModel(actions, source, rows.selectedProperty());

        listing.loadingProperty().addListener((property, old, loading) -> showRows());
        filter.addListener((property, old, current) -> refilter());
        onlyUnprotected.addListener((property, old, current) -> refilter());
    }

    @Override
    public void refresh() {
        source.refresh();
        detail.refresh();
        if (!visited) {
            visited = true;
            showRows();
        }
    }

    /** Each repository is a source of its own, so that an unreachable repository hides no other result. */
    @Override
    public List<Work<List<SearchResult>>> searchSources() {
        var sources = new ArrayList<Work<List<SearchResult>>>();
        sources.add(job -> resultsOf(LiveTables.names(context.session(job)).stream(), Messages.of("tables.showTable")));
        for (Named named : source.repositories.all()) {
            sources.add(job -> {
                Set<TableName> known = LiveTables.names(context.session(job));
                Stream<TableName> saved =
                        source.repositories.read(named, job).tables().map(SavedTable::name);
                String outcome = Messages.of("tables.showSavedTable", named.name());
                return resultsOf(saved.distinct().filter(not(known::contains)).sorted(), outcome);
            });
        }
        return sources;
    }

    /** Selects the table as soon as it is listed. */
    public void reveal(TableName table, TableDetailViewModel.Part part) {
        awaited = table;
        visited = true;
        detail.part.set(part);
        filter.set("");
        onlyUnprotected.set(false);
        showRows();
    }

    /** Lists only the tables that need a backup. */
    public void revealUnprotected() {
        filter.set("");
        onlyUnprotected.set(true);
    }

    /** The button that brings back the table's deleted rows. */
    public RemedyOffers.Offer undeleteOffer(TableName table, Runnable afterwards) {
        return actions.undelete(table, afterwards);
    }

    Loadable<LiveTables> live() {
        return source.live();
    }

    ObservableValue<String> tally() {
        return listing.map(current -> Words.listed(
                Messages.count(
                        "noun.liveTable",
                        current.tables().stream().filter(ListedTable::isLive).count()),
                current.reading().isEmpty()
                        ? current.tally()
                        : Messages.of("tables.reading", Amounts.some(current.reading()))));
    }

    /** The unprotected tables among those that the filter lets through. */
    ObservableValue<Set<ObjectId>> toBackUp() {
        return source.toBackUp()
                .flatMap(all -> rows.rows()
                        .map(shown -> filter.get().isBlank()
                                ? all
                                : shown.stream()
                                        .map(table -> ObjectId.of(table.name()))
                                        .filter(all::contains)
                                        .collect(toSet())));
    }

    void backUp() {
        source.backUp(toBackUp().getValue());
    }

    /** One sentence on the backups that could not be read. Empty if all could be read. */
    ObservableValue<String> gap() {
        return source.repositories
                .state()
                .map(state -> state.gaps().isEmpty()
                        ? ""
                        : Messages.of(
                                "tables.someBackupsUnread", state.gaps().get(0).text()));
    }

    void showGaps() {
        context.open(new ReportViewModel(
                Messages.of("tables.unreadBackups"),
                source.repositories.state().getValue().gaps().stream()
                        .map(gap -> Note.warning(gap.text()))
                        .toList()));
    }

    private List<SearchResult> resultsOf(Stream<TableName> names, String outcome) {
        return names.map(name ->
                        SearchResult.ofTable(name, outcome, () -> reveal(name, TableDetailViewModel.Part.HISTORY)))
                .toList();
    }

    /** Selects the same table again, which keeps it in view. */
    private void refilter() {
        showRows();
        rows.select(rows.selection().getValue());
    }

    private void showRows() {
        if (!visited) {
            return;
        }

        rows.setRows(listing.get()
                .map(all -> all.matching(filter.get(), onlyUnprotected.get()))
                .orElse(null));
        TableName sought = awaited;
        if (sought != null) {

            boolean found = rows.rows().getValue().stream()
                    .anyMatch(table -> table.name().equals(sought));
            if (found) {
                rows.selectFirst(table -> table.name().equals(sought));
                focus.send(sought);
            }
            awaited = !found && source.isLoading() ? sought : null;
        }
        if (awaited == null && rows.selected().isEmpty()) {
            // A table that needs attention is most likely what the user has come for.
            rows.selectFirst(table -> table.dropped() != null || table.trouble() != ListedTable.Trouble.NONE);
            rows.selectSomething();
        }
    }
}
