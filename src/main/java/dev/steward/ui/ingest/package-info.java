/** The Ingest screen: the health of CDC tables, and their writer's user. */
@NullMarked
package dev.steward.ui.ingest;

import org.jspecify.annotations.NullMarked;
