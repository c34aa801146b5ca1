package dev.steward.ui.tables;

import dev.steward.activity.ListedTable;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;

/** A table's CREATE statement. */
final class DefinitionViewModel extends ConnectedModel implements TableTab {
    final Loadable<String> statement = loadable();

    DefinitionViewModel(ScreenContext context) {
        super(context);
    }

    @Override
    public void read(ListedTable table) {
        statement.update(job -> table.definition(context.session(job)));
    }

    @Override
    public void clear() {
        statement.clear();
    }
}
