/** The restore wizard, comparisons, and what restores leave behind. */
@NullMarked
package dev.steward.ui.restore;

import org.jspecify.annotations.NullMarked;
