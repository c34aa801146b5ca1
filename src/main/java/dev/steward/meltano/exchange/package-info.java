/** States in files. */
@NullMarked
package dev.steward.meltano.exchange;

import org.jspecify.annotations.NullMarked;
