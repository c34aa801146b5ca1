package dev.steward.repair;

/**
 * What the user has decided about a repair.
 *
 * @param withChanged whether changed rows get their earlier values too. They always do if the comparison was of chosen columns.
 * @param firesViews whether the table's materialized views process the rows that are put back
 */
public record RepairOptions(boolean withChanged, boolean firesViews, boolean acceptsLoss) {}
