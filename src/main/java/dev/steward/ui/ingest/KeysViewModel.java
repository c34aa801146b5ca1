package dev.steward.ui.ingest;

import dev.steward.ingest.health.Duplicates;
import dev.steward.ingest.health.Health;
import dev.steward.ingest.health.ScanLimits;
import dev.steward.job.Job;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.util.List;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** A table's duplicated keys, and the versions of the selected key. Nothing is read until the tab is shown. */
public final class KeysViewModel extends ConnectedModel {
    private static final int MOST_KEYS = 200;

    final BooleanProperty wanted = new SimpleBooleanProperty();
    final Loadable<List<Duplicates.Key>> found = loadable();
    final SelectableRows<Duplicates.Key> keys = new SelectableRows<>(Duplicates.Key::parts);
    final Loadable<List<Duplicates.Version>> versions = loadable();

    private final ObservableValue<@Nullable Health> health;

    KeysViewModel(ScreenContext context, ObservableValue<@Nullable Health> health) {
        super(context);
        this.health = health;
        health.addListener((property, old, current) -> {
            found.clear();
            findIfWanted();
        });
        wanted.addListener((property, old, current) -> findIfWanted());
        found.onChange(current -> {
            keys.setRows(current);
            keys.selectSomething();
        });
        keys.selectedProperty().addListener((property, old, key) -> {
            Health shown = health.getValue();
            if (key == null || shown == null) {
                versions.clear();
            } else {
                versions.load(job -> duplicates(shown, job).versionsOf(key.parts()));
            }
        });
    }

    public ObservableValue<String> keyTitle() {
        return keys.rows().map(all -> all.size() < MOST_KEYS ? Messages.of("keys.key") : Messages.of("keys.someKeys"));
    }

    private void findIfWanted() {
        Health shown = health.getValue();
        if (wanted.get() && shown != null && shown.hasKeys() && found.get().isEmpty()) {
            // Where the check found none, the search would go through the whole table again.
            found.load(job -> shown.total().duplicates() == 0
                    ? List.of()
                    : duplicates(shown, job).keys(MOST_KEYS));
        }
    }

    private Duplicates duplicates(Health shown, Job job) {
        return new Duplicates(shown.table(), context.session(job), ScanLimits.DEFAULT);
    }
}
