/** Plans that change states, and their undo. */
@NullMarked
package dev.steward.meltano.edit;

import org.jspecify.annotations.NullMarked;
