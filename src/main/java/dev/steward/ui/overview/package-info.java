/** The Overview screen: what needs attention? */
@NullMarked
package dev.steward.ui.overview;

import org.jspecify.annotations.NullMarked;
