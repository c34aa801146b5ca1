/** The dialog that compares a live table with a backup, and repairs it. */
@NullMarked
package dev.steward.ui.repair;

import org.jspecify.annotations.NullMarked;
