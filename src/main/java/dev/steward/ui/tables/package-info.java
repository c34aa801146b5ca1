/** The Tables page. */
@NullMarked
package dev.steward.ui.tables;

import org.jspecify.annotations.NullMarked;
