/** The window around the screens: start-up, navigation, theme, dialogs and the job bar. */
@NullMarked
package dev.steward.ui.shell;

import org.jspecify.annotations.NullMarked;
