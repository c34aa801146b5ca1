package dev.steward.ui.ingest;

import dev.steward.ingest.table.CdcTables;
import dev.steward.job.Work;
import dev.steward.sql.TableName;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.screen.MenuAction;
import dev.steward.ui.screen.Screen;
import dev.steward.ui.screen.SearchResult;
import java.util.List;
import java.util.Locale;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/** The CDC tables of a server, and the user that writes them. */
public final class IngestViewModel implements Screen {
    public enum Part {
        TABLES,
        USER
    }

    final ObjectProperty<Part> part = new SimpleObjectProperty<>(Part.TABLES);

    private final CdcChecks checks;
    private final SelectableRows<CdcRow> rows = new SelectableRows<>(CdcRow::name);
    private final StringProperty filter = new SimpleStringProperty("");
    private final HealthViewModel health;
    private final AccountViewModel account;

    public IngestViewModel(PlanReviews reviews) {
        checks = new CdcChecks(reviews.context());
        health = new HealthViewModel(reviews, checks, rows.selectedProperty());
        account = new AccountViewModel(reviews);
        checks.rows().addListener((property, old, current) -> arrange());
        filter.addListener((property, old, current) -> arrange());
        part.addListener((property, old, current) -> prepareAccount());
    }

    @Override
    public void refresh() {
        checks.refresh();
        prepareAccount();
    }

    @Override
    public List<MenuAction> menuActions() {
        return List.of(new MenuAction(Messages.of("ingest.setUpIngestUser"), () -> part.set(Part.USER)));
    }

    @Override
    public List<Work<List<SearchResult>>> searchSources() {
        List<CdcRow> tables = checks.rows().getValue();
        String outcome = Messages.of("ingest.showItsDuplicates");
        return List.of(job -> tables.stream()
                .map(table -> SearchResult.ofTable(table.name(), outcome, () -> reveal(table.name())))
                .toList());
    }

    public CdcChecks checks() {
        return checks;
    }

    public SelectableRows<CdcRow> rows() {
        return rows;
    }

    public StringProperty filterProperty() {
        return filter;
    }

    public HealthViewModel health() {
        return health;
    }

    public AccountViewModel account() {
        return account;
    }

    public ObservableValue<String> tally() {
        return checks.rows()
                .map(all -> all.isEmpty()
                        ? Messages.of("ingest.tablesThatChangeData")
                        : Messages.of(
                                "ingest.checkingAllReads",
                                Messages.count("noun.cdcTable", all.size()),
                                CdcChecks.costOf(all)));
    }

    /** Checks the tables that match the filter. */
    public void checkListed() {
        checks.start(rows.rows().getValue());
    }

    public void cancelAll() {
        checks.cancel(checks.rows().getValue());
    }

    public void reveal(TableName name) {
        part.set(Part.TABLES);
        filter.set("");
        rows.selectFirst(row -> row.name().equals(name));
    }

    private void arrange() {
        String wanted = filter.get().strip().toLowerCase(Locale.ROOT);
        rows.setRows(checks.rows().getValue().stream()
                .filter(row -> (row.name() + " " + row.table().origin())
                        .toLowerCase(Locale.ROOT)
                        .contains(wanted))
                .toList());
        rows.selectSomething();
    }

    private void prepareAccount() {
        if (part.get() == Part.USER) {
            account.prepare(CdcTables.databasesOf(checks.tables().get().orElse(List.of())));
        }
    }
}
