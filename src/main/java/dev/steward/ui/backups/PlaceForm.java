package dev.steward.ui.backups;

import dev.steward.backup.BackupPlan;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories.Named;
import dev.steward.journal.Note;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.ui.screen.ScreenContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.ObjectBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/** Where a new backup goes, how it is encrypted there, and what the user must accept about a place that another tool uses too. */
public final class PlaceForm extends ConnectedModel {
    final BooleanProperty sharingAccepted = new SimpleBooleanProperty();

    /** That of ch-backup is known only once a plan has been made. */
    final ObjectBinding<List<Note>> sharingRisks;

    private final StringProperty location = new SimpleStringProperty("");
    private final RepositoryContext access;
    private final ObjectProperty<RepositoryConfig> config;
    private final Loadable<Boolean> altinity = loadable();
    private final BooleanProperty shared = new SimpleBooleanProperty();

    PlaceForm(ScreenContext context, RepositoryContext access, RepositoryConfig start) {
        super(context);
        this.access = access;
        config = new SimpleObjectProperty<>(start);
        config.subscribe(current -> altinity.load(job -> current.hasAltinityConfig()));
        boolean nowhere = start.location().isBlank() && start.chBackupConfig() == null;
        location.set(nowhere ? access.usualFolder().toString() : start.location());
        location.addListener((property, old, current) -> {
            shared.set(false);
            sharingAccepted.set(false);
        });
        sharingRisks = Bindings.createObjectBinding(
                this::findSharingRisks, shared, altinity.valueProperty(), location, config);
    }

    public StringProperty locationProperty() {
        return location;
    }

    /** ch-backup's configuration may or may not have a key, and clickhouse-backup's has none. */
    ObservableValue<String> encryption() {
        return config.flatMap(current -> altinity.orElse(false).map(ofAltinity -> {
            if (hasKey(current)) {
                return Messages.of("newBackup.encrypted");
            }
            return current.chBackupConfig() != null && !ofAltinity
                    ? Messages.of("newBackup.asChBackupConfiguration")
                    : Messages.of("newBackup.notEncryptedSoPasswords");
        }));
    }

    ObservableValue<String> defaultLocation() {
        return config.map(
                current -> current.chBackupConfig() == null ? "" : Messages.of("newBackup.placeInConfiguration"));
    }

    ObservableValue<Boolean> keyless() {
        return config.map(current -> !hasKey(current));
    }

    BooleanBinding ready() {
        return altinity.loadingProperty()
                .not()
                .and(sharingRisks.isEqualTo(List.of()).or(sharingAccepted));
    }

    /** False if the plan has found the place shared, and the user has yet to accept that. The form then asks. */
    boolean admit(BackupPlan plan) {
        if (plan.needsConfirmation() && !(shared.get() && sharingAccepted.get())) {
            shared.set(true);
            sharingAccepted.set(false);
            return false;
        }
        return true;
    }

    RepositoryConfig chosen() {
        return config.get().movedTo(location.get().strip());
    }

    void chooseFolder() {
        context.dialogs()
                .chooseFolder(Messages.of("newBackup.backUpInto"))
                .map(Path::toString)
                .ifPresent(location::set);
    }

    void edit() {
        context.open(new RepositoryViewModel(context, access, new Named("", chosen()), false, this::use));
    }

    private void use(Named named, boolean remember) {
        config.set(named.place());
        location.set(named.place().location());
        if (remember) {
            jobs.run(
                    job -> access.saved().save(named, job),
                    () -> {},
                    context.showing(Messages.of("newBackup.repositoryWasNotSaved")));
        }
    }

    private List<Note> findSharingRisks() {
        var risks = new ArrayList<Note>();
        if (shared.get()) {
            risks.add(BackupPlan.SHARING_WARNING);
        }
        if (altinity.get().orElse(false)
                && location.get().strip().equals(config.get().location())) {
            risks.add(Note.risk(Messages.of("newBackup.notAltinitysFormat")));
        }
        return risks;
    }

    private static boolean hasKey(RepositoryConfig config) {
        return !config.key().isEmpty() || config.keyFile() != null;
    }
}
