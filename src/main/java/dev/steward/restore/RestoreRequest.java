package dev.steward.restore;

import dev.steward.archive.Backup;
import dev.steward.sql.TableName;
import java.util.List;

/**
 * What to restore.
 *
 * @param schemaOnly whether the user knows that rows in the backup will be left there
 * @param allowIncomplete whether the user accepts a backup that did not finish
 */
public record RestoreRequest(Backup backup, List<TableName> tables, boolean schemaOnly, boolean allowIncomplete) {}
