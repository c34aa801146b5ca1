/** Steps that put staged rows in the place of live ones while writers go on. */
@NullMarked
package dev.steward.restore.step.replace;

import org.jspecify.annotations.NullMarked;
