package dev.steward.restore.compare;

import dev.steward.journal.facts.LoadMode;
import dev.steward.schema.Definition;
import java.util.List;

/** The rows that a restore brings with one table, wherever they come from. */
public sealed interface IncomingRows permits RowLoad, ServerRestoredRows {
    LoadMode mode();

    /** The definition of a table that can hold them. */
    Definition storage();

    /** The IDs of their partitions, as far as those are known beforehand. */
    List<String> partitions();

    /** How many rows the live table has where these go. */
    long liveRows();

    /** For example "1,200 rows". */
    String inWords();
}
