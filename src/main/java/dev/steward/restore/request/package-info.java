/** What the user asks of a restore. */
@NullMarked
package dev.steward.restore.request;

import org.jspecify.annotations.NullMarked;
