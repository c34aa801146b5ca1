/** Expected failures. Each says what happened and what to do about it. */
@NullMarked
package dev.steward.failure;

import org.jspecify.annotations.NullMarked;
