/** Steps that fill a staged table with a backup's rows, check them and hand them on. */
@NullMarked
package dev.steward.restore.step.load;

import org.jspecify.annotations.NullMarked;
