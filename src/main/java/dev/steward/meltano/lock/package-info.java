/** Meltano's locks: reading, clearing and taking them. */
@NullMarked
package dev.steward.meltano.lock;

import org.jspecify.annotations.NullMarked;
