/** Dialogs as view models see them, and the two that any screen may need. */
@NullMarked
package dev.steward.ui.dialog;

import org.jspecify.annotations.NullMarked;
