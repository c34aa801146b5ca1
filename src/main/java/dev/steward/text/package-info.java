/** Numbers, sizes and times as people read them. */
@NullMarked
package dev.steward.text;

import org.jspecify.annotations.NullMarked;
