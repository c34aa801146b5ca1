/** The versions of states that Steward keeps on this machine. */
@NullMarked
package dev.steward.meltano.history;

import org.jspecify.annotations.NullMarked;
