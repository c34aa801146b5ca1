package dev.steward.ui.restore;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;

import dev.steward.archive.Backup;
import dev.steward.backup.BackupItem;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.profile.Secret;
import dev.steward.restore.HiddenSecrets;
import dev.steward.restore.Presence;
import dev.steward.restore.Renaming;
import dev.steward.restore.RestoreOptions;
import dev.steward.restore.RestoreRequest;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import dev.steward.text.Words;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ScreenContext;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/** Under which names the ticked objects come back, and what is to happen to those that are in the way. */
public final class TargetViewModel {
    public enum Naming {
        SAME,
        TABLE,
        DATABASE
    }

    public enum LiveRows {
        UNDECIDED,
        KEEP,
        EMPTY
    }

    /** A credential that the backup lacks. */
    public record Blank(ObjectId object, String context, StringProperty value) {}

    public static final String AS_THEY_ARE = Messages.of("target.asInBackup");
    public static final String THIS_SERVER = Messages.of("common.thisServerOnly");

    private final Backup backup;
    private final Map<ObjectId, Presence> presence;
    private final ObservableValue<Set<ObjectId>> ticked;
    private final ObjectProperty<Naming> naming = new SimpleObjectProperty<>(Naming.SAME);
    private final StringProperty newName = new SimpleStringProperty("");
    private final ObjectProperty<LiveRows> liveRows = new SimpleObjectProperty<>(LiveRows.UNDECIDED);
    private final Map<Action, BooleanProperty> consent = new EnumMap<>(Action.class);
    private final ObjectProperty<String> engines = new SimpleObjectProperty<>(AS_THEY_ARE);
    private final ObjectProperty<String> cluster = new SimpleObjectProperty<>(THIS_SERVER);
    private final StringProperty definer = new SimpleStringProperty("");
    private final RowChoice rows;
    private final Loadable<List<Definition>> definitions;
    private final Loadable<List<String>> clusters;
    private final Loadable<List<Blank>> blanks;

    TargetViewModel(
            ScreenContext context,
            ScratchSpace scratch,
            Backup backup,
            List<BackupItem> items,
            Map<ObjectId, Presence> presence,
            ObservableValue<Set<ObjectId>> ticked) {
        this.backup = backup;
        this.presence = presence;
        this.ticked = ticked;
        rows = new RowChoice(context, scratch, backup, items, ticked);
        clusters = context.loadable();
        blanks = context.loadable();
        definitions = context.loadable();
        clusters.load(job -> new LiveSchema(context.connection().server().session(job)).clusters());
        ticked.addListener((property, old, chosen) -> {
            naming.set(Naming.SAME);
            definitions.update(job -> chosen.stream().map(backup::definitionOf).toList());
            blanks.update(job -> chosen.stream()
                    .sorted()
                    .flatMap(id -> HiddenSecrets.in(backup.definitionOf(id)).stream()
                            .map(words -> new Blank(id, words, new SimpleStringProperty(""))))
                    .toList());
        });
        naming.addListener((property, old, current) -> newName.set(tables().findFirst()
                .map(table -> current == Naming.TABLE
                        ? new TableName(table.database(), table.table() + "_restored").toString()
                        : table.database() + "_restored")
                .orElse("")));
    }

    public ObjectProperty<Naming> namingProperty() {
        return naming;
    }

    public StringProperty newNameProperty() {
        return newName;
    }

    public RowChoice rows() {
        return rows;
    }

    public ObjectProperty<LiveRows> liveRowsProperty() {
        return liveRows;
    }

    public BooleanProperty consentTo(Action what) {
        return consent.computeIfAbsent(what, absent -> new SimpleBooleanProperty());
    }

    public List<String> engineChoices() {
        return Stream.concat(
                        Stream.of(AS_THEY_ARE),
                        Stream.of(TableEngine.Family.values()).map(family -> Words.capitalized(family.name())))
                .toList();
    }

    public ObjectProperty<String> enginesProperty() {
        return engines;
    }

    public ObservableValue<List<String>> clusters() {
        return clusters.valueProperty().orElse(List.of());
    }

    public ObjectProperty<String> clusterProperty() {
        return cluster;
    }

    public ObservableValue<Boolean> anyHasTtl() {
        return anyHas("TTL");
    }

    public ObservableValue<Boolean> anyHasDefiner() {
        return anyHas("DEFINER = ");
    }

    public StringProperty definerProperty() {
        return definer;
    }

    public ObservableValue<List<Blank>> blanks() {
        return blanks.valueProperty().orElse(List.of());
    }

    ObservableValue<Boolean> needsDecision() {
        return blanks().flatMap(open -> ticked.map(chosen -> !open.isEmpty()
                || chosen.stream()
                        .filter(ObjectId::isTable)
                        .flatMap(id -> backup.savedRowsOf(id.table()).stream())
                        .anyMatch(saved -> !saved.pending().isEmpty())
                || chosen.stream().noneMatch(id -> presence.get(id) == Presence.MISSING)
                || chosen.stream()
                        .anyMatch(
                                id -> presence.get(id) != Presence.MISSING && presence.get(id) != Presence.IDENTICAL)));
    }

    /** Takes the form as it stands. Mistakes in it show when the request is asked for. */
    Supplier<RestoreRequest> request(boolean withNeeds) {
        // The plan asks before it uses an unfinished backup.
        var given = EnumSet.of(Action.ALLOW_INCOMPLETE);
        RowChoice.Mode mode =
                rows.anyInBackup().getValue() ? rows.modeProperty().get() : RowChoice.Mode.RESTORE;
        consentTo(Action.SCHEMA_ONLY).set(mode == RowChoice.Mode.LEAVE);
        consentTo(Action.APPEND).set(mode == RowChoice.Mode.APPEND);
        Set<String> partitions = rows.chosenIds();
        consentTo(Action.WITH_DEPENDENCIES).set(withNeeds);
        consentTo(Action.WITHOUT_TTL).set(rows.expiredProperty().get() == RowChoice.Expired.KEEP);
        consentTo(Action.DROP_EXPIRED).set(rows.expiredProperty().get() == RowChoice.Expired.DROP);
        consentTo(Action.SKIP_PENDING).set(rows.pendingChoiceProperty().get() == RowChoice.Pending.SKIP);
        consentTo(Action.APPLY_PENDING).set(rows.pendingChoiceProperty().get() == RowChoice.Pending.APPLY);
        consentTo(Action.KEEP_ROWS).set(liveRows.get() == LiveRows.KEEP);
        consentTo(Action.EMPTY).set(liveRows.get() == LiveRows.EMPTY);
        consent.forEach((what, agreed) -> {
            if (agreed.get()) {
                given.add(what);
            }
        });
        if (mode == RowChoice.Mode.APPEND) {
            given.remove(Action.REPLACE);
        }
        Set<ObjectId> chosen = ticked.getValue();
        List<TableName> tables = tables().toList();
        Naming how = naming.get();
        String name = newName.get().strip();
        String user = definer.get().strip();
        TableEngine.Family family = engines.get().equals(AS_THEY_ARE)
                ? null
                : TableEngine.Family.valueOf(engines.get().toUpperCase(Locale.ROOT));
        String where = cluster.get().equals(THIS_SERVER) ? "" : cluster.get();
        Map<ObjectId, List<Secret>> secrets = blanks().getValue().stream()
                .filter(blank -> !blank.value().get().isEmpty())
                .collect(groupingBy(
                        Blank::object, mapping(blank -> new Secret(blank.value().get()), Collectors.toList())));
        return () -> new RestoreRequest(
                backup,
                chosen,
                renaming(how, tables, name),
                RestoreOptions.of(given),
                family,
                where,
                secrets,
                partitions,
                Set.of(),
                user);
    }

    /** By the text alone: at worst a choice is shown that has no effect. */
    private ObservableValue<Boolean> anyHas(String words) {
        return definitions
                .valueProperty()
                .map(all ->
                        all.stream().anyMatch(definition -> definition.body().contains(words)))
                .orElse(false);
    }

    private Stream<TableName> tables() {
        return ticked.getValue().stream().filter(ObjectId::isTable).sorted().map(ObjectId::table);
    }

    private static Renaming renaming(Naming how, List<TableName> tables, String name) {
        if (how == Naming.SAME) {
            return Renaming.NONE;
        }
        if ((how == Naming.TABLE
                        ? tables.size()
                        : tables.stream().map(TableName::database).distinct().count())
                != 1) {
            throw new BadInput(
                    how == Naming.TABLE
                            ? Messages.of("target.newNameIsFor")
                            : Messages.of("target.anotherDatabaseIsFor"),
                    Messages.of("target.tickFewerOrKeep"));
        }
        return how == Naming.TABLE
                ? new Renaming(Map.of(), Map.of(tables.get(0), TableName.parse(name)))
                : new Renaming(Map.of(tables.get(0).database(), name), Map.of());
    }
}
