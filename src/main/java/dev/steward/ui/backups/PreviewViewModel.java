package dev.steward.ui.backups;

import dev.steward.archive.Backup;
import dev.steward.extract.Preview;
import dev.steward.extract.ScratchSpace;
import dev.steward.sql.TableName;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ConnectedDialog;
import dev.steward.ui.screen.ScreenContext;
import javafx.beans.value.ObservableValue;

/** Some rows of a table, straight from a backup. */
public final class PreviewViewModel extends ConnectedDialog {
    final String title;
    final Loadable<Preview> preview = untilDismissed(loadable());

    PreviewViewModel(ScreenContext context, ScratchSpace scratch, Backup backup, TableName table) {
        super(context);
        title = Messages.of("preview.in", table, backup.name());
        preview.load(job -> Preview.of(backup, table, Preview.USUAL_ROWS, scratch, job));
    }

    public ObservableValue<String> caption() {
        return preview.map(shown -> (Messages.of(
                                        "preview.readFromBackupOn",
                                        Messages.count("noun.row", shown.rows().size()))
                                + " " + shown.pending())
                        .strip())
                .orElse(Messages.of("preview.embeddedEngineReadsThem"));
    }
}
