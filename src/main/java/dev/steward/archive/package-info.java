/** ch-backup's storage format, read and written. It knows nothing of servers. */
@NullMarked
package dev.steward.archive;

import org.jspecify.annotations.NullMarked;
