package dev.steward.schema;

import java.time.Instant;

/** Enough of a table to notice that it was altered, renamed or replaced. */
public record TableStamp(String table, String uuid, Instant modified) {}
