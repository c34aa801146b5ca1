/** ch-backup's format. Steward writes its own backups in it too, with some files added. */
@NullMarked
package dev.steward.archive.chbackup;

import org.jspecify.annotations.NullMarked;
