/** After a restore: undoing it, finishing what was left halfway, and looking after what is set aside. */
@NullMarked
package dev.steward.restore.recovery;

import org.jspecify.annotations.NullMarked;
