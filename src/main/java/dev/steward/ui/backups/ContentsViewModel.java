package dev.steward.ui.backups;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupDeletion;
import dev.steward.backup.BackupItem;
import dev.steward.job.Work;
import dev.steward.journal.Note;
import dev.steward.protect.coverage.CheckLog;
import dev.steward.restore.SchemaScript;
import dev.steward.restore.compare.Presence;
import dev.steward.restore.request.Renaming;
import dev.steward.schema.ObjectId;
import dev.steward.ui.command.BackupSource;
import dev.steward.ui.command.Command;
import dev.steward.ui.dialog.ConfirmViewModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.FocusRequest;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.objects.ObjectTree;
import dev.steward.ui.restore.AccountsViewModel;
import dev.steward.ui.restore.ComparisonViewModel;
import dev.steward.ui.restore.RestoreWizard;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.SearchResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** What one backup holds, compared with the server, and what can be done with it. */
public final class ContentsViewModel extends ConnectedModel {
    private record Opened(Backup backup, List<BackupItem> items, List<Note> warnings) {}

    /** The object that the search has led to. */
    final FocusRequest<ObjectId> focus = new FocusRequest<>();

    private final RestoreWizard wizard;
    private final CheckLog checkLog;
    private final BackupsViewModel page;
    private final ObjectProperty<@Nullable BackupInfo> info = new SimpleObjectProperty<>();
    private final Loadable<Opened> opened = loadable();
    private final Loadable<Map<ObjectId, Presence>> presence = loadable();
    private final Loadable<String> statement = loadable();
    private final ObjectTree tree = new ObjectTree();
    private @Nullable Repository repository;
    private @Nullable ObjectId shown;

    /** The Overview lists the backups too. Until the user has come to this page, the server is spared the comparison. */
    private boolean visited;

    ContentsViewModel(RestoreWizard wizard, CheckLog checkLog, BackupsViewModel page) {
        super(wizard.context());
        this.wizard = wizard;
        this.checkLog = checkLog;
        this.page = page;
        opened.onChange(this::showContents);
        presence.valueProperty()
                .addListener((property, old, current) ->
                        showPresence(requireNonNullElse(old, Map.of()), requireNonNullElse(current, Map.of())));
        tree.rows().selectedProperty().addListener((property, old, current) -> {
            if (old == null || current == null || !old.id().equals(current.id())) {
                showStatement();
            }
        });
    }

    public ReadOnlyObjectProperty<@Nullable BackupInfo> infoProperty() {
        return info;
    }

    /** Only for showing that the backup is loading, or could not be opened. */
    public Loadable<?> opening() {
        return opened;
    }

    public ObservableValue<String> facts() {
        ObservableValue<String> inside = opened.map(current -> BackupHeading.factsInside(current.backup()))
                .orElse("");
        return info.flatMap(backup -> inside.map(known -> BackupHeading.factsOf(backup, known)))
                .orElse("");
    }

    public ObservableValue<List<Note>> warnings() {
        return opened.map(Opened::warnings);
    }

    public ObjectTree tree() {
        return tree;
    }

    public Loadable<String> statement() {
        return statement;
    }

    /** With the server. If it fails, the backup can still be browsed. */
    public Loadable<Map<ObjectId, Presence>> comparison() {
        return presence;
    }

    public ObservableValue<Boolean> deletable() {
        return info.map(backup -> backup.isStewards() && !context.isReadOnly()).orElse(false);
    }

    /** For a backup that could not be opened. */
    public RemedyOffers remedies() {
        return page.remedies();
    }

    public void editSettings() {
        page.repositories().edit();
    }

    /** Selects the object now, or once the backup has been opened. */
    public void reveal(ObjectId id) {
        shown = id;
        tree.reveal(id);
    }

    public void verify() {
        checks().verify();
    }

    public void rehearse() {
        checks().rehearse();
    }

    public void previewSelected() {
        withSelected((current, id) ->
                context.open(new PreviewViewModel(context, wizard.scratch(), current.backup(), id.table())
                        .runs(() -> Command.of("backup preview").from(source()).arguments(List.of(id)))));
    }

    public void delete() {
        var deletion = new BackupDeletion(requireNonNull(repository), List.of(requireNonNull(info.get())));
        Runnable carryOut =
                () -> PruneViewModel.carryOut(context, wizard.reviews().journal(), deletion, page::refreshList);
        context.open(new ConfirmViewModel(
                        deletion.title() + "?",
                        String.join(" ", deletion.warnings()),
                        Messages.of("common.delete"),
                        carryOut)
                .runs(() -> Command.of("backup delete").from(source())));
    }

    public void showTimeline() {
        selectedObject().ifPresent(id -> {
            var timeline = new TimelineViewModel(context, requireNonNull(repository), id, page::select);
            if (id.isTable()) {
                timeline.runs(() -> Command.of("backup timeline").in(source()).arguments(List.of(id)));
            }
            context.open(timeline);
        });
    }

    public void showAccounts() {
        ObjectId first = selectedAccount().orElse(null);
        withBackup(backup -> context.open(new AccountsViewModel(wizard.reviews().from(source()), backup, first)));
    }

    public void restoreSelected() {
        if (selectedAccount().isPresent()) {
            showAccounts();
        } else {
            withSelected((current, id) -> wizard.from(source())
                    .open(current.backup(), current.items(), presence.get().orElse(Map.of()), id, this::refresh));
        }
    }

    public void repairSelected() {
        withSelected(
                (current, id) -> wizard.from(source()).repairing().repair(id.table(), current.backup(), this::refresh));
    }

    public void compare() {
        List<String> names =
                page.backups().rows().getValue().stream().map(BackupInfo::name).toList();
        withBackup(backup -> context.open(
                new ComparisonViewModel(context, requireNonNull(repository), this::source, backup, names)));
    }

    public void saveScript() {
        withBackup(backup -> context.saveText(
                Messages.of("contents.saveAsSql"),
                backup.name() + ".sql",
                job -> SchemaScript.of(backup, Set.copyOf(backup.objects()), Renaming.NONE, job) + "\n"));
    }

    void open(@Nullable Repository source, @Nullable BackupInfo backup) {
        repository = source;
        info.set(backup);
        if (source == null || backup == null) {
            opened.clear();
            return;
        }
        opened.load(job -> {
            Backup read = source.open(backup.name(), job);
            return new Opened(read, BackupItem.allIn(read), BackupHeading.warningsOn(read));
        });
    }

    Work<List<SearchResult>> findable() {
        Opened current = opened.get().orElse(null);
        if (current == null) {
            return job -> List.of();
        }
        String outcome = Messages.of("contents.showInBackup", current.backup().name());
        return job -> current.items().stream()
                .map(BackupItem::id)
                .filter(ObjectId::isTable)
                .map(id -> SearchResult.ofTable(id, outcome, () -> {
                    tree.find(id);
                    focus.send(id);
                }))
                .toList();
    }

    void refresh() {
        visited = true;
        withBackup(backup -> presence.update(job -> Presence.of(backup, context.session(job), job)));
    }

    private void withBackup(Consumer<Backup> action) {
        opened.get().map(Opened::backup).ifPresent(action);
    }

    private void withSelected(BiConsumer<Opened, ObjectId> action) {
        opened.get().ifPresent(current -> selectedObject().ifPresent(id -> action.accept(current, id)));
    }

    private Optional<ObjectId> selectedAccount() {
        return selectedObject().filter(id -> id.group() == ObjectId.Group.ACCESS);
    }

    private Optional<ObjectId> selectedObject() {
        return tree.rows().selected().filter(ObjectTree.Row::isObject).map(ObjectTree.Row::id);
    }

    /** From one backup to the next, the same object stays in view. */
    private void showContents(@Nullable Opened current) {
        presence.clear();
        tree.show(current == null ? List.of() : current.items());
        tree.shardedProperty().set(current != null && current.backup().shards().size() > 1);
        if (current != null && shown != null) {
            tree.reveal(shown);
        }
        if (visited) {
            refresh();
        }
    }

    /** What has newly gone missing is most likely what the user has come for. */
    private void showPresence(Map<ObjectId, Presence> before, Map<ObjectId, Presence> now) {
        tree.compare(now);
        boolean unchosen = before.isEmpty() && tree.rows().selected().isEmpty();
        now.entrySet().stream()
                .filter(object -> object.getKey().isTable()
                        && (unchosen
                                || (object.getValue() == Presence.MISSING
                                        && before.getOrDefault(object.getKey(), Presence.MISSING) != Presence.MISSING)))
                .min(Map.Entry.<ObjectId, Presence>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .ifPresent(tree::reveal);
    }

    private void showStatement() {
        statement.clear();
        withSelected((current, id) -> {
            shown = id;
            Backup backup = current.backup();
            statement.load(job -> id.group() == ObjectId.Group.ACCESS
                    ? backup.statementOf(id)
                    : backup.definitionOf(id).create(id.sql(), null).text());
        });
    }

    private BackupChecks checks() {
        return new BackupChecks(context, wizard.scratch(), checkLog, requireNonNull(repository), source(), remedies());
    }

    private BackupSource source() {
        return page.repositories().source().named(requireNonNull(info.get()).name());
    }
}
