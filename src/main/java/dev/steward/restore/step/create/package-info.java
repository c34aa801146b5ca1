/** Steps that create an object, or change its definition. */
@NullMarked
package dev.steward.restore.step.create;

import org.jspecify.annotations.NullMarked;
