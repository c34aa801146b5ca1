package dev.steward.ui.restore;

import dev.steward.failure.BadInput;
import dev.steward.restore.request.Renaming;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.ui.model.Messages;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/** The names under which the ticked objects are restored. */
public final class NameChoice {
    public enum Naming {
        SAME,
        TABLE,
        DATABASE
    }

    final ObjectProperty<Naming> naming = new SimpleObjectProperty<>(Naming.SAME);
    final StringProperty newName = new SimpleStringProperty("");

    private final ObservableValue<Set<ObjectId>> ticked;

    NameChoice(ObservableValue<Set<ObjectId>> ticked) {
        this.ticked = ticked;
        ticked.addListener((property, old, chosen) -> naming.set(Naming.SAME));
        naming.addListener((property, old, how) -> newName.set(tables().stream()
                .findFirst()
                .map(table -> proposalFor(table, how))
                .orElse("")));
    }

    /** A new name is for one table, and another database for the tables of one database. */
    boolean allows(Naming how) {
        return switch (how) {
            case SAME -> true;
            case TABLE -> tables().size() == 1;
            case DATABASE ->
                tables().stream().map(TableName::database).distinct().count() == 1;
        };
    }

    /** Takes the fields as they stand. The supplier throws a mistake in them. */
    Supplier<Renaming> entered() {
        Naming how = naming.get();
        boolean allowed = allows(how);
        List<TableName> tables = tables();
        String name = newName.get().strip();
        return () -> {
            if (!allowed) {
                throw new BadInput(
                        how == Naming.TABLE
                                ? Messages.of("target.newNameIsFor")
                                : Messages.of("target.anotherDatabaseIsFor"),
                        Messages.of("target.tickFewerOrKeep"));
            }
            return switch (how) {
                case SAME -> Renaming.NONE;
                case TABLE -> new Renaming(Map.of(), Map.of(tables.get(0), TableName.parse(name)));
                case DATABASE -> new Renaming(Map.of(tables.get(0).database(), name), Map.of());
            };
        };
    }

    private List<TableName> tables() {
        return ticked.getValue().stream()
                .filter(ObjectId::isTable)
                .sorted()
                .map(ObjectId::table)
                .toList();
    }

    private static String proposalFor(TableName table, Naming how) {
        return how == Naming.TABLE
                ? new TableName(table.database(), table.table() + "_restored").toString()
                : table.database() + "_restored";
    }
}
