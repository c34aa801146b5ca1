package dev.steward.ui.screen;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Work;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.dialog.Dialogs;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Feature;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * What every screen of a connection works with. A view model gets the features that it needs through its constructor.
 *
 * @param shardAddresses by cluster, as the user last typed them
 */
public record ScreenContext(
        Connection connection,
        JobRunner jobs,
        Dialogs dialogs,
        Clock clock,
        Tasks tasks,
        Map<String, String> shardAddresses) {
    public ScreenContext(Connection connection, JobRunner jobs, Dialogs dialogs, Clock clock, Tasks tasks) {
        this(connection, jobs, dialogs, clock, tasks, new HashMap<>());
    }

    /** The same window, on a second server. */
    public ScreenContext on(Connection other) {
        return new ScreenContext(other, jobs, dialogs, clock, tasks);
    }

    /** The remedies that open another task. {@code afterwards} runs when the user comes back from one. */
    public RemedyOffers taskRemedies(Runnable afterwards) {
        return tasks.on(this, afterwards);
    }

    public Server server() {
        return connection.server();
    }

    public Session session(Job job) {
        return server().session(job);
    }

    /** Why the user's grants do not allow the feature. Empty if they do. */
    public String denial(Feature feature) {
        return connection.denial(feature);
    }

    public <T> Loadable<T> loadable() {
        return new Loadable<>(jobs);
    }

    /**
     * Whether the user asked for read-only access. That also rules out changes to local files, such as deleting a
     * backup.
     */
    public boolean isReadOnly() {
        return server().access() == Server.Access.READ_ONLY;
    }

    public void open(DialogModel dialog) {
        dialogs.open(dialog);
    }

    /** A job's failure handler. */
    public Consumer<Failure> showing(String title) {
        return dialogs.showing(title);
    }

    /** The same, for work that may have done a part. The screen is brought up to date first. */
    public Consumer<Failure> showing(String title, Runnable refresh) {
        return failure -> {
            refresh.run();
            dialogs.showFailure(title, failure);
        };
    }

    /** Asks for a file, and writes the text to it in a job. */
    public void saveText(String title, String name, Work<String> text) {
        saveText(jobs, dialogs, title, name, text);
    }

    public void saveFile(String title, String name, BiConsumer<Path, Job> writing) {
        saveFile(jobs, dialogs, title, name, writing);
    }

    public static void saveText(JobRunner jobs, Dialogs dialogs, String title, String name, Work<String> text) {
        saveFile(jobs, dialogs, title, name, (file, job) -> LocalFiles.write(file, Content.of(text.run(job))));
    }

    private static void saveFile(
            JobRunner jobs, Dialogs dialogs, String title, String name, BiConsumer<Path, Job> writing) {
        dialogs.chooseFileToSave(title, name)
                .ifPresent(file -> jobs.start(
                        title,
                        job -> {
                            writing.accept(file, job);
                            return file;
                        },
                        saved -> Messages.of("screenContext.savedTo", saved),
                        saved -> {},
                        dialogs.showing(Messages.of("screenContext.nothingWasSaved"))));
    }
}
