package dev.steward.repair;

import dev.steward.journal.Note;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;

/**
 * Both sides of a comparison, as tables of the {@link ComparedTable#scratchShape}.
 *
 * @param allEarlier the earlier rows of all partitions that may have changed. It may be a view.
 * @param earlier like {@code live}, it may lack rows that are known to be on both sides
 * @param allLive what follows FROM, for the live rows of those partitions
 * @param notes what the user must know or accept about the earlier rows
 */
record ScratchCopies(TableName allEarlier, TableName earlier, TableName live, Sql allLive, List<Note> notes) {}
