/** Importing states from files, and exporting them. */
@NullMarked
package dev.steward.meltano.exchange;

import org.jspecify.annotations.NullMarked;
