package dev.steward.ui.tables;

import dev.steward.activity.ListedTable;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.screen.ScreenContext;

/** A table's CREATE statement. */
final class DefinitionViewModel implements TableTab {
    private final ScreenContext context;
    private final Loadable<String> statement;

    DefinitionViewModel(ScreenContext context) {
        this.context = context;
        statement = context.loadable();
    }

    @Override
    public void read(ListedTable table) {
        statement.update(job -> table.definition(context.session(job)));
    }

    @Override
    public void clear() {
        statement.clear();
    }

    Loadable<String> statement() {
        return statement;
    }
}
