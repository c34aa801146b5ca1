/** Controls and bindings that several screens share. */
@NullMarked
package dev.steward.ui.control;

import org.jspecify.annotations.NullMarked;
