package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.steward.archive.Repository;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.restore.Presence;
import dev.steward.testing.Fx;
import dev.steward.ui.backups.BackupsViewModel;
import dev.steward.ui.backups.NewBackupViewModel;
import dev.steward.ui.backups.ObjectRow;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.ScreenContext;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BackupsViewModelTest extends ViewModelCase {
    private BackupsViewModel model;

    @BeforeEach
    void createModel() {
        ScreenContext context = context();
        model = Fx.get(() -> new BackupsViewModel(context));
    }

    @Test
    void theFormNamesEachMistakeAndStaysOpen() {
        Fx.run(model::newBackup);
        NewBackupViewModel form = dialog(NewBackupViewModel.class);
        Fx.loaded(form.databases());

        assertThat(mistakeAfter(form, () -> form.chooseAll(false))).hasMessageContaining("No database is ticked");
        assertThat(mistakeAfter(form, () -> form.chooseAll(true))).hasMessageContaining("No folder was named");
        assertThat(mistakeAfter(form, () -> {
                    form.folderProperty().set(home.toString());
                    form.nameProperty().set("a b");
                }))
                .hasMessageContaining("cannot be a backup's name");
        assertThat(Fx.get(form.closedProperty()::get)).isFalse();
    }

    @Test
    void aTableThatDiffersIsShownAsSuchAndRefused() {
        String database = scratch.database();
        scratch.runIn(
                database,
                "CREATE TABLE $db.a (n UInt8) ENGINE = Memory",
                "CREATE TABLE $db.b (n UInt8) ENGINE = Memory");
        picked = home.resolve("backups");
        new BackupMaker(Clock.systemUTC())
                .make(
                        scratch.server(),
                        new BackupRequest(Repository.inFolder(picked), "b", List.of(database)),
                        Job.unwatched());
        scratch.runIn(database, "ALTER TABLE $db.b ADD COLUMN m UInt8");

        Fx.run(model::chooseFolder);
        Fx.waitUntil(() -> model.contents().objects().selected().isPresent());
        assertThat(Fx.get(model.contents().objects().rows()::getValue))
                .extracting(row -> row.name().table(), ObjectRow::presence)
                .containsExactly(tuple("b", Presence.DIFFERENT), tuple("a", Presence.IDENTICAL));

        Fx.run(model.contents()::restoreSelected);
        PlanViewModel review = dialog(PlanViewModel.class);
        Fx.waitUntil(() -> review.plan().failureProperty().get() != null);
        assertThat(Fx.get(review.plan().failureProperty()::get)).hasMessageContaining("already exists");
    }

    private static Failure mistakeAfter(NewBackupViewModel form, Runnable edit) {
        Fx.run(edit);
        Fx.run(form::backUp);
        return Fx.get(form.problemProperty()::get);
    }
}
