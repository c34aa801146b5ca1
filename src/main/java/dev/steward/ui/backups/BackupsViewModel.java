package dev.steward.ui.backups;

import dev.steward.archive.BackupSummary;
import dev.steward.archive.Repository;
import dev.steward.backup.BackupRequest;
import dev.steward.text.Amounts;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Choice;
import dev.steward.ui.screen.Screen;
import dev.steward.ui.screen.ScreenContext;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The backups in one folder. */
public final class BackupsViewModel implements Screen {
    private final ScreenContext context;
    private final ObjectProperty<@Nullable Repository> repository = new SimpleObjectProperty<>();
    private final Loadable<List<BackupSummary>> all;
    private final Choice<BackupSummary> backups = new Choice<>(BackupSummary::name);
    private final ContentsViewModel contents;
    private @Nullable String justMade;

    /** A request that did not succeed, so that the form need not be filled in again. */
    private @Nullable BackupRequest lastAsked;

    public BackupsViewModel(ScreenContext context) {
        this.context = context;
        all = context.loadable();
        contents = new ContentsViewModel(context);
        if (context.connection().isSandbox()) {
            repository.set(Repository.inFolder(context.workbench().sandbox().backups()));
        }
        all.valueProperty().addListener((property, old, current) -> showList(current));
        backups.selectedProperty().addListener((property, old, current) -> contents.open(repository.get(), current));
    }

    @Override
    public void refresh() {
        refreshList();
        contents.refresh();
    }

    public void refreshList() {
        Repository current = repository.get();
        if (current != null) {
            all.update(current::list);
        }
    }

    public ObservableValue<String> location() {
        return repository.map(Repository::location).orElse("No folder chosen");
    }

    public Loadable<List<BackupSummary>> all() {
        return all;
    }

    public Choice<BackupSummary> backups() {
        return backups;
    }

    public ContentsViewModel contents() {
        return contents;
    }

    public Clock clock() {
        return context.clock();
    }

    public void chooseFolder() {
        context.dialogs()
                .chooseFolder("Open a folder of backups")
                .map(Repository::inFolder)
                .ifPresent(this::browse);
    }

    public void newBackup() {
        context.dialogs()
                .open(new NewBackupViewModel(
                        context, repository.map(Repository::location).orElse("").getValue(), lastAsked, this::make));
    }

    private void browse(Repository other) {
        repository.set(other);
        all.load(other::list);
    }

    private void make(BackupRequest request) {
        lastAsked = request;
        String what = request.databases().size() == 1
                ? request.databases().get(0)
                : Amounts.count(request.databases().size(), "database");
        context.jobs()
                .start(
                        "Back up " + what,
                        job -> context.workbench()
                                .backups()
                                .make(context.connection().server(), request, job)
                                .requireComplete(),
                        result -> String.join(
                                " ",
                                Stream.concat(
                                                Stream.of("Created "
                                                        + result.summary().name() + ": " + result.contents() + "."),
                                                result.warnings().stream())
                                        .toList()),
                        result -> {
                            lastAsked = null;
                            justMade = result.summary().name();
                            browse(request.repository());
                        },
                        failure -> {
                            refreshList();
                            context.dialogs().showFailure("The backup failed", failure);
                        });
    }

    private void showList(@Nullable List<BackupSummary> list) {
        backups.setRows(list);
        if (list != null && justMade != null) {
            backups.selectFirst(backup -> backup.name().equals(justMade));
            justMade = null;
        }
        backups.selectSomething();
    }
}
