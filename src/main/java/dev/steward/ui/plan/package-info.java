/** The dialog through which every change passes: review, confirm, run, see the checked result. */
@NullMarked
package dev.steward.ui.plan;

import org.jspecify.annotations.NullMarked;
