/** The users and roles of the tools that write: making them, checking them, and changing one setting. */
@NullMarked
package dev.steward.ingest.access;

import org.jspecify.annotations.NullMarked;
