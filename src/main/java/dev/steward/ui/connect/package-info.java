/** Which server? The welcome page and the connection dialog. */
@NullMarked
package dev.steward.ui.connect;

import org.jspecify.annotations.NullMarked;
