/** The format of Altinity's clickhouse-backup, which Steward only reads. */
@NullMarked
package dev.steward.archive.altinity;

import org.jspecify.annotations.NullMarked;
