/** The Backups screen: what did I save, and how does it differ from the server now? */
@NullMarked
package dev.steward.ui.backups;

import org.jspecify.annotations.NullMarked;
