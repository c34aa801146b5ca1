package dev.steward.ui.overview;

import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.Loadable;
import java.util.List;

/** Some of the Overview's alerts in a dialog, for a user whom a failure or a note has sent to them. */
public final class AlertsViewModel extends DialogModel {
    final String title;

    private final Alerts alerts;

    public AlertsViewModel(String title, Alerts alerts) {
        this.title = title;
        this.alerts = alerts;
        alerts.refresh();
    }

    public Loadable<List<Alerts.Alert>> alerts() {
        return alerts.all();
    }
}
