package dev.steward.ui.backups;

import dev.steward.archive.Repository;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.clickhouse.Server;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveSchema;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.screen.ScreenContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** Asks what to back up and where. */
public final class NewBackupViewModel extends DialogModel {
    /** A database that can be ticked. */
    public record Candidate(String name, long objects, BooleanProperty chosen) {}

    private final ScreenContext context;
    private final Consumer<BackupRequest> start;
    private final Loadable<List<Candidate>> databases;
    private final StringProperty folder;
    private final StringProperty name = new SimpleStringProperty("");
    private final ObjectProperty<@Nullable Failure> problem = new SimpleObjectProperty<>();

    NewBackupViewModel(
            ScreenContext context, String folder, @Nullable BackupRequest earlier, Consumer<BackupRequest> start) {
        this.context = context;
        this.start = start;
        this.folder = new SimpleStringProperty(
                earlier == null ? folder : earlier.repository().location());
        name.set(earlier == null ? "" : earlier.name());
        databases = context.loadable();
        databases.load(job ->
                candidates(database -> earlier == null || earlier.databases().contains(database), job));
    }

    public Loadable<List<Candidate>> databases() {
        return databases;
    }

    public StringProperty folderProperty() {
        return folder;
    }

    public StringProperty nameProperty() {
        return name;
    }

    public ReadOnlyObjectProperty<@Nullable Failure> problemProperty() {
        return problem;
    }

    public void chooseAll(boolean chosen) {
        databases
                .get()
                .ifPresent(all -> all.forEach(database -> database.chosen().set(chosen)));
    }

    public void chooseFolder() {
        context.dialogs().chooseFolder("Back up into").map(Path::toString).ifPresent(folder::set);
    }

    public void backUp() {
        try {
            BackupRequest request = request();
            close();
            start.accept(request);
        } catch (BadInput mistake) {
            problem.set(mistake);
        }
    }

    private BackupRequest request() {
        List<String> chosen = databases.get().orElse(List.of()).stream()
                .filter(database -> database.chosen().get())
                .map(Candidate::name)
                .toList();
        if (chosen.isEmpty()) {
            throw new BadInput("No database is ticked.", "Tick at least one.");
        }
        return new BackupRequest(Repository.at(folder.get().strip()), name.get().strip(), chosen);
    }

    private List<Candidate> candidates(Predicate<String> ticked, Job job) {
        Server server = context.connection().server();
        List<LiveDatabase> all = BackupMaker.databasesOf(server, List.of(), job);
        Map<String, Long> sizes = new LiveSchema(server.session(job)).sizes(all);
        return all.stream()
                .map(database -> new Candidate(
                        database.name(),
                        sizes.getOrDefault(database.name(), 0L),
                        new SimpleBooleanProperty(ticked.test(database.name()))))
                .toList();
    }
}
