/** JSON that is written back as it was read. */
@NullMarked
package dev.steward.json;

import org.jspecify.annotations.NullMarked;
