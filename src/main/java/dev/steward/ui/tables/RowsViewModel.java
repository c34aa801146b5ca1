package dev.steward.ui.tables;

import static java.util.Objects.requireNonNullElse;

import dev.steward.activity.ListedTable;
import dev.steward.activity.RowPage;
import dev.steward.activity.SavedTable;
import dev.steward.clickhouse.Session;
import dev.steward.extract.ScratchSpace;
import dev.steward.journal.Journal;
import dev.steward.repair.RowFilter;
import dev.steward.restore.recovery.AsideTable;
import dev.steward.sql.TableName;
import dev.steward.text.Words;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Some rows of a table: live, in a backup, or set aside. */
final class RowsViewModel extends ConnectedModel implements TableTab {
    sealed interface Source {}

    record Live(TableName table) implements Source {}

    record InBackup(SavedTable table) implements Source {}

    record Aside(AsideTable table) implements Source {}

    final SelectableRows<Source> sources =
            new SelectableRows<>(source -> source instanceof Aside set ? set.table.name() : source);
    final StringProperty filter = new SimpleStringProperty("");
    final Loadable<RowPage> page = loadable();

    private final ScratchSpace scratch;
    private final Journal journal;
    private final Loadable<List<AsideTable>> aside = loadable();
    private @Nullable ListedTable table;

    RowsViewModel(ScreenContext context, ScratchSpace scratch, Journal journal) {
        super(context);
        this.scratch = scratch;
        this.journal = journal;
        aside.onChange(current -> Optional.ofNullable(table).ifPresent(this::show));
        sources.selectedProperty().addListener((property, old, current) -> apply());
    }

    @Override
    public void show(ListedTable current) {
        table = current;
        sources.setRows(Stream.<Stream<Source>>of(
                        Stream.ofNullable(current.isLive() ? new Live(current.name()) : null),
                        aside.get().orElse(List.of()).stream().map(Aside::new),
                        current.allBackups().stream()
                                .filter(SavedTable::hasRows)
                                .map(InBackup::new))
                .flatMap(some -> some)
                .toList());
        sources.selectSomething();
    }

    /** A backup does not change, so only other rows are read again. */
    @Override
    public void read(ListedTable current) {
        aside.update(job -> AsideTable.all(journal.read(), context.session(job)).stream()
                .filter(set -> set.formerName().equals(current.name()) && set.content() == AsideTable.Content.REPLACED)
                .toList());
        if (!(sources.selectedProperty().get() instanceof InBackup) && !page.isLoading()) {
            apply();
        }
    }

    @Override
    public void clear() {
        table = null;
        filter.set("");
        aside.clear();
        sources.setRows(List.of());
    }

    RemedyOffers remedies() {
        return context.taskRemedies(() -> {});
    }

    ObservableValue<String> tally() {
        return page.map(current -> current.more()
                ? Messages.of("rows.first", current.rows().size())
                : Messages.count("noun.row", current.rows().size()));
    }

    void apply() {
        Source source = sources.selectedProperty().get();
        String condition = filter.get();
        if (source == null) {
            page.clear();
            return;
        }
        page.load(job -> {
            RowFilter where = RowFilter.parse(condition);
            if (source instanceof InBackup saved) {
                return RowPage.ofBackup(
                        saved.table, where, context.server().info().timeZone(), scratch, job);
            }
            Session session = context.session(job);
            return source instanceof Aside set
                    ? RowPage.ofAside(set.table, where, session)
                    : RowPage.ofLive(((Live) source).table, where, session);
        });
    }

    void showCell(int row, int index) {
        page.get().ifPresent(current -> {
            RowPage.Column column = current.columns().get(index);
            RowPage.Cell cell = current.rows().get(row).get(index);
            String text = requireNonNullElse(cell.text(), "");
            String length = Messages.count("noun.character", text.codePointCount(0, text.length()));
            context.open(new FullTextViewModel(
                    column.name(),
                    Words.listed(
                            column.type(),
                            cell.text() == null ? "NULL" : cell.cut() ? Messages.of("rows.cut", length) : length),
                    text,
                    false));
        });
    }
}
