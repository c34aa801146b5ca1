/** The encryption of backups, which is compatible with ch-backup's. */
@NullMarked
package dev.steward.archive.crypto;

import org.jspecify.annotations.NullMarked;
