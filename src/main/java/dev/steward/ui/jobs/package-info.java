/** The one way in which the window does I/O, and the bar that shows it. */
@NullMarked
package dev.steward.ui.jobs;

import org.jspecify.annotations.NullMarked;
