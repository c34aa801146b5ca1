/** A table's rows on a server: their partitions, their checksum, and the settings that copy them unchanged. */
@NullMarked
package dev.steward.rows;

import org.jspecify.annotations.NullMarked;
