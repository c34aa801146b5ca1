/** The server's own backups and restores. */
@NullMarked
package dev.steward.ui.serverside;

import org.jspecify.annotations.NullMarked;
