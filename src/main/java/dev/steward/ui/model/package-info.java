/** State that view models are built from. */
@NullMarked
package dev.steward.ui.model;

import org.jspecify.annotations.NullMarked;
