package dev.steward.ui.restore;

import static java.util.stream.Collectors.toSet;

import dev.steward.failure.Action;
import dev.steward.restore.request.Permission;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreOptions.IfExists;
import dev.steward.restore.request.RestoreOptions.IfNoRows;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.restore.RowChoice.Mode;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;

/** The controls of the target page that make up the {@link RestoreOptions}. */
public final class OptionForm {
    final BooleanProperty replace = new SimpleBooleanProperty();
    final ObjectProperty<IfNoRows> ifNoRows = new SimpleObjectProperty<>(IfNoRows.REFUSE);

    private final RowChoice rows;
    private final Map<Permission, BooleanProperty> permissions = new EnumMap<>(Permission.class);

    OptionForm(RowChoice rows) {
        this.rows = rows;
        // An unfinished backup is a risk in the plan, which the user must tick there.
        permission(Permission.INCOMPLETE_BACKUP).set(true);
        permission(Permission.DEPENDENCIES).set(true);
    }

    public BooleanProperty permission(Permission permission) {
        return permissions.computeIfAbsent(permission, absent -> new SimpleBooleanProperty());
    }

    RestoreOptions current() {
        Mode mode = rows.anyInBackup().getValue() ? rows.mode.get() : Mode.RESTORE;
        return new RestoreOptions(
                mode == Mode.LEAVE,
                mode == Mode.APPEND ? IfExists.APPEND : replace.get() ? IfExists.REPLACE : IfExists.REFUSE,
                ifNoRows.get(),
                rows.ifExpired.get(),
                rows.ifPending.get(),
                Stream.of(Permission.values())
                        .filter(each -> permission(each).get())
                        .collect(toSet()));
    }

    /** Each option that would change this restore. Choosing it sets the option's control, and plans again. */
    RemedyOffers offers(Runnable planAgain) {
        RestoreOptions current = current();
        boolean bringsRows = rows.bringsRows().getValue();
        return new RemedyOffers(choice -> current.with(choice.action())
                .filter(next -> !next.equals(current))
                .filter(next ->
                        bringsRows || !Set.of(Action.APPEND, Action.SCHEMA_ONLY).contains(choice.action()))
                .map(next -> () -> {
                    show(next);
                    planAgain.run();
                }));
    }

    private void show(RestoreOptions options) {
        rows.mode.set(options.schemaOnly() ? Mode.LEAVE : options.appends() ? Mode.APPEND : Mode.RESTORE);
        replace.set(options.replaces());
        ifNoRows.set(options.ifNoRows());
        rows.ifExpired.set(options.ifExpired());
        rows.ifPending.set(options.ifPending());
        options.permissions().forEach(given -> permission(given).set(true));
    }
}
