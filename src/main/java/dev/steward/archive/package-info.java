/** The model of a backup, which knows no format and no server. Each format is a sub-package that implements {@link dev.steward.archive.BackupFormat}. */
@NullMarked
package dev.steward.archive;

import org.jspecify.annotations.NullMarked;
