/** Counting duplicates and tombstones, in bounded memory and with no grant but SELECT. */
@NullMarked
package dev.steward.ingest.health;

import org.jspecify.annotations.NullMarked;
