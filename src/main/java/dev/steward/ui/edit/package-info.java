/** The dialogs and commands that change Meltano's state. Each ends in a plan for review. */
@NullMarked
package dev.steward.ui.edit;

import org.jspecify.annotations.NullMarked;
