/** Brings objects and rows back. A restore runs through the sub-packages in one direction: request, compare, plan, step. */
@NullMarked
package dev.steward.restore;

import org.jspecify.annotations.NullMarked;
