package dev.steward.ui.overview;

import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.Loadable;
import java.util.List;

/** Some of the Overview's alerts in a dialog, for a user whom a failure or a note has sent to them. */
public final class AlertsViewModel extends DialogModel {
    final String title;
    final Loadable<List<Alerts.Alert>> alerts;

    public AlertsViewModel(String title, Alerts source) {
        this.title = title;
        alerts = source.all();
        source.refresh();
    }
}
