/** The State screen: where is each pipeline's bookmark? */
@NullMarked
package dev.steward.ui.state;

import org.jspecify.annotations.NullMarked;
