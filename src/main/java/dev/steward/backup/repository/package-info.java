/** Where backups are kept, and how that is said: typed in, from ch-backup's configuration, or saved. */
@NullMarked
package dev.steward.backup.repository;

import org.jspecify.annotations.NullMarked;
