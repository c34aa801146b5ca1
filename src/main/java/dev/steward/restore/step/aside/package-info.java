/** Steps that set an object aside, open it, bring it back or drop it. */
@NullMarked
package dev.steward.restore.step.aside;

import org.jspecify.annotations.NullMarked;
