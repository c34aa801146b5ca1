/** What the steps of a restore share: the work database, its tables, and the hold on live tables. */
@NullMarked
package dev.steward.restore.step;

import org.jspecify.annotations.NullMarked;
