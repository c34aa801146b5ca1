/** The tables that CDC tools write, as the system tables describe them. */
@NullMarked
package dev.steward.ingest.table;

import org.jspecify.annotations.NullMarked;
