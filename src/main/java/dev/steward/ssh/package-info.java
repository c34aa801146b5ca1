/** The tunnel to a server behind an SSH host. */
@NullMarked
package dev.steward.ssh;

import org.jspecify.annotations.NullMarked;
