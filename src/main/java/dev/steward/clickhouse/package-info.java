/** The connection. No other package touches the driver, so each of its traps is dealt with here, once. */
@NullMarked
package dev.steward.clickhouse;

import org.jspecify.annotations.NullMarked;
