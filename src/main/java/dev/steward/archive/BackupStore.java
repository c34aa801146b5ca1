package dev.steward.archive;

import dev.steward.profile.Secret;
import dev.steward.storage.Storage;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The storage of a repository, and what the user gave to open its backups.
 *
 * @param key opens encrypted backups, and encrypts all new ones
 * @param archivePassword opens zips that have a password
 * @param elsewhere other places that may hold the base of an increment
 */
public record BackupStore(Storage storage, @Nullable BackupKey key, Secret archivePassword, List<Storage> elsewhere) {
    /** Where to look for the base of an increment. */
    public List<Storage> places() {
        return Stream.concat(Stream.of(storage), elsewhere.stream()).toList();
    }
}
