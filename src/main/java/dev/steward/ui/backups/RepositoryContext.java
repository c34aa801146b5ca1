package dev.steward.ui.backups;

import dev.steward.archive.Repository;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.backup.repository.SavedRepositories.Named;
import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.profile.Folders;
import dev.steward.protect.coverage.CheckLog;
import dev.steward.protect.schedule.Schedules;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Profiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What the screens need to open and save repositories.
 *
 * @param profiles only to find out whether there is a keychain
 * @param sandboxBackups the folder that is offered while the sandbox is connected
 */
public record RepositoryContext(
        SavedRepositories saved,
        Profiles profiles,
        Map<String, String> environment,
        Path sandboxBackups,
        CheckLog checks,
        Schedules schedules) {
    /** Proposed for a first backup. It is outside Steward's home, where the user can find it and would not clear it away. */
    Path usualFolder() {
        return Folders.of(environment).ssh().resolveSibling("steward-backups");
    }

    Repository open(RepositoryConfig config, Job job) {
        return config.open(environment, job);
    }

    /** For reading. A new backup is not opened this way, because its form must show every key that is used. */
    Repository browse(RepositoryConfig config, Job job) {
        return config.open(environmentFor(config), job);
    }

    /** The location stands in for a name that is taken. */
    void saveIfNew(Named named, Job job) {
        List<Named> all = saved.list();
        // Only the path is made absolute. A key that was typed in must still mark the repository as encrypted.
        RepositoryConfig place = named.place()
                .movedTo(named.place().forSaving(environment, false).location());
        if (all.stream().anyMatch(other -> placeOf(other.place()).equals(placeOf(place)))) {
            return;
        }
        Stream.of(named.name(), place.location(), Objects.toString(place.chBackupConfig(), ""))
                .filter(name -> !name.isBlank()
                        && all.stream().noneMatch(other -> other.name().equals(name)))
                .findFirst()
                .ifPresent(name -> saved.save(new Named(name, place), job));
    }

    /** Refuses a name under which another place is saved, unless that entry is the one being edited. */
    void requireFree(Named named, Named edited) {
        for (Named other : saved.list()) {
            if (other.name().equals(named.name()) && !isSame(other, named) && !isSame(other, edited)) {
                throw new BadInput(
                        Messages.of("repositories.nameIsTaken", named.name()),
                        Messages.of("repositories.chooseAnotherName"));
            }
        }
    }

    /** A name alone is not enough, because a folder that is only opened is named after its last part. */
    static boolean isSame(Named one, Named other) {
        return one.name().equals(other.name()) && placeOf(one.place()).equals(placeOf(other.place()));
    }

    /** Tells places apart, whatever their names and keys. */
    public static String placeOf(RepositoryConfig config) {
        return config.location().isBlank()
                ? String.valueOf(config.chBackupConfig())
                : config.s3().endpoint() + " " + config.location();
    }

    Map<String, String> environmentFor(RepositoryConfig config) {
        return schedules.environmentFor(config, saved, environment);
    }
}
