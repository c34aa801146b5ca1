/** Live tables and views: finding them, pausing them, and what depends on them. */
@NullMarked
package dev.steward.table;

import org.jspecify.annotations.NullMarked;
