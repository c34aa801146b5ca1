/** ClickHouse SQL as tokens, and the one place where names and values are quoted. */
@NullMarked
package dev.steward.sql;

import org.jspecify.annotations.NullMarked;
