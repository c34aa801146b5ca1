/** Compares the rows of a live table with earlier ones, and puts back only what was lost. */
@NullMarked
package dev.steward.repair;

import org.jspecify.annotations.NullMarked;
