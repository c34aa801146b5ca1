/** The log, and what a report of a fault needs. */
@NullMarked
package dev.steward.diagnostics;

import org.jspecify.annotations.NullMarked;
