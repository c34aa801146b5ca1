/** Restores a backup into a throw-away engine, to see whether it would come back. */
@NullMarked
package dev.steward.restore.rehearsal;

import org.jspecify.annotations.NullMarked;
