package dev.steward.ui.backups;

import dev.steward.archive.Backup;
import dev.steward.extract.Preview;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.screen.ScreenContext;
import javafx.beans.value.ObservableValue;

/** Some rows of a table, straight from a backup. */
public final class PreviewViewModel extends DialogModel {
    private final String title;
    private final Loadable<Preview> preview;

    PreviewViewModel(ScreenContext context, Backup backup, TableName table) {
        title = table + " in " + backup.name();
        preview = context.loadable();
        preview.load(job -> Preview.of(
                backup, table, Preview.USUAL_ROWS, context.workbench().scratch(), job));
    }

    public String title() {
        return title;
    }

    public Loadable<Preview> preview() {
        return preview;
    }

    public ObservableValue<String> caption() {
        return preview.valueProperty()
                .map(shown -> Amounts.count(shown.rows().size(), "row")
                        + ", read from the backup on this machine. No server was asked.")
                .orElse("The embedded engine reads them from the backup. No server is asked.");
    }

    @Override
    public void dismiss() {
        preview.clear();
        close();
    }
}
