package dev.steward.rows;

import static java.util.stream.Collectors.joining;

import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.schema.Definition;
import dev.steward.sql.Addresses;
import dev.steward.sql.Secrets;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/**
 * One command of a mutation that the server had accepted but not yet applied to some rows of a backup. Those rows carry
 * its ID in the column {@link #COLUMN}. Backups store its components under their names.
 *
 * @param command as {@code system.mutations} shows it
 * @param rows how many it would change at most, or {@link SavedPartition#UNCOUNTED}
 */
public record PendingMutation(String id, String command, long rows) {
    public static final String COLUMN = "_steward_pending";
    /** In the place of the count: the backup does not record which rows the mutation had yet to reach, so it cannot be applied. */
    public static final long UNKNOWN_ROWS = -2;

    /** The IDs end in numbers, of which 9 comes before 10. */
    public static final Comparator<PendingMutation> OLDEST_FIRST =
            Comparator.comparing((PendingMutation one) -> one.id.length()).thenComparing(PendingMutation::id);

    /** Combines the mutations of several partitions. Each appears once, in the order of the mutation IDs. */
    public static List<PendingMutation> together(Stream<PendingMutation> all) {
        var merged = new LinkedHashMap<List<String>, PendingMutation>();
        all.forEach(one -> merged.merge(List.of(one.id, one.command), one, PendingMutation::plus));
        return merged.values().stream().sorted(OLDEST_FIRST).toList();
    }

    /** The statement that applies this mutation to the rows that carry its ID, and to no others. */
    public Sql applying(TableName table, Definition definition) {
        RowChange change = RowChange.of(command, definition)
                .filter(any -> !command.contains(Secrets.MASK))
                .orElseThrow(() -> new Refusal(
                        "Steward cannot apply the pending mutation " + inWords()
                                + ", because the mutation contains a credential that the backup does not have.",
                        Remedy.of("Restore the rows without the pending mutations.", Action.SKIP_PENDING)));
        return change.limitedTo(Sql.of("has(?, ?)", Sql.name(COLUMN), id), table);
    }

    /** False for a command whose effect a query sees at once, such as a rename. Nobody needs to decide on such a command. */
    public boolean changesValuesOf(Definition table) {
        return RowChange.of(command, table).isPresent();
    }

    public PendingMutation withoutCredentials() {
        return new PendingMutation(id, Addresses.withoutCredentials(command), rows);
    }

    /** A sentence, or an empty string if there are none. */
    public static String sentenceOn(TableName table, List<PendingMutation> all) {
        return all.isEmpty()
                ? ""
                : "When the backup was made, " + table + " was waiting for: "
                        + all.stream().map(PendingMutation::inWords).collect(joining("; ")) + ".";
    }

    public String inWords() {
        return Secrets.masked(command)
                + (rows < 0 ? "" : " (up to " + Amounts.count(rows, "row") + " at the time of the backup)");
    }

    private PendingMutation plus(PendingMutation other) {
        return new PendingMutation(
                id, command, rows < 0 || other.rows < 0 ? Math.min(rows, other.rows) : rows + other.rows);
    }
}
