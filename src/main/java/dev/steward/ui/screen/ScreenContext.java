package dev.steward.ui.screen;

import dev.steward.clickhouse.Server;
import dev.steward.job.Work;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import dev.steward.ui.dialog.Dialogs;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Connection;
import dev.steward.workbench.MissingGrants;
import dev.steward.workbench.Workbench;
import java.time.Clock;

/** What the screens of one connection work with. */
public record ScreenContext(Workbench workbench, Connection connection, JobRunner jobs, Dialogs dialogs) {
    public <T> Loadable<T> loadable() {
        return new Loadable<>(jobs);
    }

    public MissingGrants denials() {
        return new MissingGrants(workbench, connection);
    }

    public Clock clock() {
        return workbench.clock();
    }

    /** Whether the user has asked that nothing be changed, here or elsewhere. */
    public boolean isReadOnly() {
        return connection.server().access() == Server.Access.READ_ONLY;
    }

    /** Asks for a file, and writes the text to it in a job. */
    public void saveText(String title, String name, Work<String> text) {
        saveText(jobs, dialogs, title, name, text);
    }

    public static void saveText(JobRunner jobs, Dialogs dialogs, String title, String name, Work<String> text) {
        dialogs.chooseFileToSave(title, name)
                .ifPresent(file -> jobs.start(
                        title,
                        job -> {
                            LocalFiles.write(file, Content.of(text.run(job)));
                            return file;
                        },
                        saved -> Messages.of("screenContext.savedTo", saved),
                        saved -> {},
                        failure -> dialogs.showFailure(Messages.of("screenContext.nothingWasSaved"), failure)));
    }
}
