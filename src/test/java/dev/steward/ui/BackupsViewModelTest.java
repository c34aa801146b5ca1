package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.steward.archive.Repository;
import dev.steward.backup.BackupItem;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.Selection;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.clickhouse.Server;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.restore.compare.Presence;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.testing.Fx;
import dev.steward.testing.Samples;
import dev.steward.testing.Waiting;
import dev.steward.ui.backups.BackupsViewModel;
import dev.steward.ui.backups.NewBackupViewModel;
import dev.steward.ui.backups.RehearsalViewModel;
import dev.steward.ui.backups.Repositories;
import dev.steward.ui.backups.RepositoryContext;
import dev.steward.ui.connect.ConnectContext;
import dev.steward.ui.dialog.ReportViewModel;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.objects.ObjectTree;
import dev.steward.ui.restore.RestoreWizard;
import dev.steward.ui.schedule.ScheduleContext;
import dev.steward.ui.screen.ScreenContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BackupsViewModelTest extends ViewModelCase {
    private BackupsViewModel model;

    @BeforeEach
    void createModel() {
        ScreenContext context = context();
        var connecting = new ConnectContext(
                context.jobs(), this, workbench.profiles(), workbench.connections(), Server.Access.READ_WRITE);
        var wizard = new RestoreWizard(reviews(context), workbench::planRestore, workbench.repairs(), connecting);
        var access = new RepositoryContext(
                workbench.places(),
                workbench.profiles(),
                workbench.environment(),
                home,
                workbench.checks(),
                workbench.schedules());
        model = Fx.get(() -> new BackupsViewModel(
                access,
                workbench.backups(),
                wizard,
                workbench.serverRestorer(),
                new ScheduleContext(
                        workbench.schedules(),
                        workbench.scheduleRunner(),
                        workbench::installer,
                        workbench.profiles())));
    }

    @Test
    void aFolderWithTheNameOfASavedRepositoryIsNotThatRepository() {
        var saved = new SavedRepositories.Named(
                "backups", RepositoryConfig.at(home.resolve("srv/backups").toString()));
        Repositories repositories = model.repositories();
        Fx.run(() -> repositories.choose(saved));
        Fx.waitUntil(() -> repositories.currentIsSaved().getValue());

        Fx.run(() -> repositories.openPath(home.resolve("old/backups")));

        assertThat(Fx.get(() -> repositories.currentIsSaved().getValue())).isFalse();
    }

    @Test
    void aForgottenRepositoryDoesNotStandInForTheNextOneWithItsName() {
        var old = new SavedRepositories.Named(
                "backups", RepositoryConfig.at(home.resolve("old").toString()));
        var next = new SavedRepositories.Named(
                "backups", RepositoryConfig.at(home.resolve("next").toString()));
        Repositories repositories = model.repositories();
        Fx.run(() -> repositories.choose(old));
        Fx.waitUntil(() -> repositories.currentIsSaved().getValue());
        Fx.run(repositories::forget);
        Fx.waitUntil(() -> repositories.offered().getValue().isEmpty());
        workbench.places().save(next, Job.unwatched());

        Fx.run(() -> repositories.choose(next));

        assertThat(Fx.get(repositories.currentProperty()::get)).isEqualTo(next);
    }

    @Test
    void twoChangesOfTheSavedRepositoriesInQuickSuccessionAreBothWritten() {
        Fx.run(() -> Stream.of("first", "second")
                .map(name -> new SavedRepositories.Named(
                        name, RepositoryConfig.at(home.resolve(name).toString())))
                .forEach(model.repositories()::choose));

        Waiting.eventually()
                .untilAsserted(() -> assertThat(workbench.places().list())
                        .extracting(SavedRepositories.Named::name)
                        .containsExactlyInAnyOrder("first", "second"));
    }

    @Test
    void theFormNamesEachMistakeAndStaysOpen() {
        Fx.run(model::newBackup);
        NewBackupViewModel form = dialog(NewBackupViewModel.class);
        Fx.loaded(form.objects());

        assertThat(mistakeAfter(form, () -> form.tree().tickAll(false))).hasMessageContaining("Nothing is ticked");
        Fx.run(() -> form.place().locationProperty().set(""));
        assertThat(mistakeAfter(form, () -> form.tree().tickAll(true)))
                .hasMessageContaining("No folder or bucket was named");
        assertThat(mistakeAfter(form, () -> {
                    form.place().locationProperty().set(home.toString());
                    form.nameProperty().set("a b");
                }))
                .hasMessageContaining("cannot be a backup's name");
        assertThat(Fx.get(form.closedProperty()::get)).isFalse();
    }

    @Test
    void theFolderOfANewBackupIsSavedOnceAndReplacesNoOtherRepository() {
        var other = new SavedRepositories.Named(
                "backups", RepositoryConfig.at(home.resolve("other").toString()));
        workbench.places().save(other, Job.unwatched());
        String folder = home.resolve("backups").toString();

        backUpInto(folder, "first");
        backUpInto(folder, "second");

        assertThat(workbench.places().list())
                .extracting(
                        SavedRepositories.Named::name, named -> named.place().location())
                .containsExactlyInAnyOrder(tuple("backups", other.place().location()), tuple(folder, folder));
    }

    @Test
    void aCheckThatFindsDamageEndsAsFailedAndOpensItsReport() throws IOException {
        String database = scratch.database();
        scratch.runIn(database, "CREATE TABLE $db.a ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n");
        Path folder = home.resolve("backups");
        var chosen = new Selection(List.of(database), List.of(), false);
        var request = new BackupRequest(Repository.inFolder(folder), "damaged", chosen, Selection.EVERYTHING, Set.of());
        workbench.backups().make(scratch.server(), tables, request, Job.unwatched());
        try (Stream<Path> files = Files.walk(folder)) {
            Files.writeString(
                    files.filter(file -> file.toString().endsWith(".native.zst"))
                            .findFirst()
                            .orElseThrow(),
                    "damage");
        }
        Fx.run(() -> model.repositories().openPath(folder));
        Fx.waitUntil(() -> model.contents().opening().get().isPresent());

        Fx.run(model.contents()::verify);
        dialog(ReportViewModel.class);
        Fx.run(model.contents()::rehearse);
        dialog(RehearsalViewModel.class);

        assertThat(Fx.get(() -> jobs.listed().stream()
                        .map(job -> job.statusProperty().get())
                        .toList()))
                .containsExactly(JobItem.Status.FAILED, JobItem.Status.FAILED);
    }

    private void backUpInto(String folder, String name) {
        Fx.run(() -> model.newBackupOf(Set.of(ObjectId.of(tables.states())), Set.of()));
        NewBackupViewModel form = dialog(NewBackupViewModel.class);
        Fx.loaded(form.objects());
        Fx.run(() -> {
            form.place().locationProperty().set(folder);
            form.nameProperty().set(name);
            form.backUp();
        });
        Fx.waitUntil(() -> model.backups()
                        .selected()
                        .filter(backup -> backup.name().equals(name))
                        .isPresent()
                && model.repositories().offered().getValue().size() > 1);
    }

    @Test
    void tickingUnderAFilterTakesOnlyWhatIsInView() {
        var tree = new ObjectTree();
        List<ObjectId> ids = List.of(
                ObjectId.ofDatabase("d"),
                ObjectId.of(new TableName("d", "apples")),
                ObjectId.of(new TableName("d", "pears")));
        tree.show(ids.stream().map(id -> new BackupItem(id, "")).toList());

        tree.filterProperty().set("app");
        tree.toggle(tree.rows().rows().getValue().get(0));
        assertThat(tree.tickedProperty().get()).containsExactly(ids.get(1));

        tree.filterProperty().set("");
        assertThat(tree.rows().rows().getValue().get(0).tick()).isEqualTo(ObjectTree.Tick.SOME);
        tree.toggle(tree.rows().rows().getValue().get(2));
        assertThat(tree.tickedProperty().get()).containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void aDroppedTarballOpens() throws IOException {
        Path tarball = Samples.chBackup("tar-plain", home).resolve("full1/metadata/shop.tar");

        Fx.run(() -> model.repositories().openPath(tarball));
        Fx.run(model::refresh);

        Fx.waitUntil(() -> model.contents().statement().get().isPresent());
        assertThat(Fx.loaded(model.contents().statement()))
                .startsWith("CREATE ")
                .contains("`shop`.");
    }

    @Test
    void aBackupIsComparedWithTheServerOnlyOnceThePageIsShown() throws IOException {
        Path repository = Samples.chBackup("tar-plain", home);
        Fx.run(() -> model.repositories().openPath(repository));
        Fx.waitUntil(() -> model.contents().opening().get().isPresent());
        assertThat(Fx.get(model.contents().comparison()::isLoading)).isFalse();
        assertThat(Fx.get(model.contents().comparison()::get)).isEmpty();

        Fx.run(model::refresh);

        assertThat(Fx.loaded(model.contents().comparison())).containsValue(Presence.MISSING);
    }

    private static Failure mistakeAfter(NewBackupViewModel form, Runnable edit) {
        Fx.run(() -> {
            edit.run();
            form.backUp();
        });
        Fx.waitUntil(() -> form.problemProperty().get() != null);
        return Fx.get(form.problemProperty()::get);
    }
}
