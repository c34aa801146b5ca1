/** Meltano's ClickHouse state backend: its settings, its states and its locks. */
@NullMarked
package dev.steward.meltano;

import org.jspecify.annotations.NullMarked;
