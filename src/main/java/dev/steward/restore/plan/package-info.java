/** Chooses the steps for the work of a restore, and finds what they would cost. */
@NullMarked
package dev.steward.restore.plan;

import org.jspecify.annotations.NullMarked;
