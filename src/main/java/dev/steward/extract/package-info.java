/** Gets rows out of a backup: Steward's own pieces as they are, and ch-backup's data parts through the embedded engine. */
@NullMarked
package dev.steward.extract;

import org.jspecify.annotations.NullMarked;
