/** Plans, the one way to apply them, and the record that each leaves on disk. */
@NullMarked
package dev.steward.journal;

import org.jspecify.annotations.NullMarked;
