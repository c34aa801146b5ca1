/** Plans that bring objects back from a backup. */
@NullMarked
package dev.steward.restore;

import org.jspecify.annotations.NullMarked;
