/** The Journal screen: what did I change? */
@NullMarked
package dev.steward.ui.journal;

import org.jspecify.annotations.NullMarked;
