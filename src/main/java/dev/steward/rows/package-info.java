/** A table's rows on a server: their partitions, their fingerprint, and the settings under which they travel unchanged. */
@NullMarked
package dev.steward.rows;

import org.jspecify.annotations.NullMarked;
