package dev.steward.archive;

import dev.steward.storage.Storage;
import org.jspecify.annotations.Nullable;

/** The storage of a repository, and its key if the user gave one. The key opens encrypted backups, and encrypts all new ones. */
public record BackupStore(Storage storage, @Nullable BackupKey key) {}
