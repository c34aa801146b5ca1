/** The entry point, and the one place where the object graph is built. */
@NullMarked
package dev.steward.app;

import org.jspecify.annotations.NullMarked;
