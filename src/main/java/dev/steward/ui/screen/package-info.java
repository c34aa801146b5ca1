/** What every screen is given, and what the shell expects of it. */
@NullMarked
package dev.steward.ui.screen;

import org.jspecify.annotations.NullMarked;
