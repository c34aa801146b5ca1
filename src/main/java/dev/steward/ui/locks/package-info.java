/** The Locks screen: is this lock alive, blocking or stale, and what happens if I clear it? */
@NullMarked
package dev.steward.ui.locks;

import org.jspecify.annotations.NullMarked;
