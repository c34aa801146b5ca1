/** Brings back tables that the server has dropped and still keeps. */
@NullMarked
package dev.steward.restore.undrop;

import org.jspecify.annotations.NullMarked;
