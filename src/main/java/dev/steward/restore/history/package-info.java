/** What the journal says of earlier restores. */
@NullMarked
package dev.steward.restore.history;

import org.jspecify.annotations.NullMarked;
