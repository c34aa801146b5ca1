/** Where backups are kept, and how that is said: typed in, from another tool's configuration, or saved. */
@NullMarked
package dev.steward.backup.repository;

import org.jspecify.annotations.NullMarked;
