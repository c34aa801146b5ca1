/** A backup against a server: what differs, and so what a restore has to do. */
@NullMarked
package dev.steward.restore.compare;

import org.jspecify.annotations.NullMarked;
