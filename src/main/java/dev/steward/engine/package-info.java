/** A real ClickHouse (chDB) in a child process, reached through the same driver as any server. */
@NullMarked
package dev.steward.engine;

import org.jspecify.annotations.NullMarked;
