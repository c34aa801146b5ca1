/** Reads what ClickHouse's own BACKUP writes: an index and the files that it lists, in a folder, a tar or a zip. */
@NullMarked
package dev.steward.archive.clickhouse;

import org.jspecify.annotations.NullMarked;
