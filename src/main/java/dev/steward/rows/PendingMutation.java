package dev.steward.rows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.json.JsonWriter;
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
 * One command of a mutation that had been acknowledged, and had yet to reach some rows of a backup. Those rows carry its ID
 * in the column {@link #COLUMN}.
 *
 * @param command as {@code system.mutations} shows it
 * @param rows how many it would change at most, or {@link SavedPartition#UNCOUNTED}
 */
public record PendingMutation(String id, String command, long rows) {
    public static final String COLUMN = "_steward_pending";

    /** Those of several partitions, each once and in the order in which they were given. */
    public static List<PendingMutation> together(Stream<PendingMutation> all) {
        var merged = new LinkedHashMap<List<String>, PendingMutation>();
        all.forEach(one -> merged.merge(List.of(one.id, one.command), one, PendingMutation::plus));
        return merged.values().stream()
                .sorted(Comparator.comparing((PendingMutation one) -> one.id.length())
                        .thenComparing(PendingMutation::id))
                .toList();
    }

    public static PendingMutation fromJson(JsonNode json) {
        return new PendingMutation(
                json.path("id").asText(),
                json.path("command").asText(),
                json.path("rows").asLong());
    }

    public ObjectNode toJson() {
        return JsonWriter.object().put("id", id).put("command", command).put("rows", rows);
    }

    /** The statement that makes its change to the marked rows of a table, and to no others. */
    public Sql applying(TableName table, Definition definition) {
        RowChange change = RowChange.of(command, definition)
                .filter(any -> !command.contains(Secrets.MASK))
                .orElseThrow(() -> new Refusal(
                        "Steward cannot apply the pending mutation " + inWords()
                                + ", because the backup lacks a credential in it.",
                        Remedy.of("Skip it.", Action.SKIP_PENDING)));
        return change.limitedTo(Sql.of("has(?, ?)", Sql.name(COLUMN), id), table);
    }

    public PendingMutation withoutCredentials() {
        return new PendingMutation(id, Addresses.withoutCredentials(command), rows);
    }

    public String inWords() {
        return Secrets.masked(command)
                + (rows == SavedPartition.UNCOUNTED ? "" : " (up to " + Amounts.count(rows, "row") + " at the time)");
    }

    private PendingMutation plus(PendingMutation other) {
        return new PendingMutation(
                id, command, rows < 0 || other.rows < 0 ? SavedPartition.UNCOUNTED : rows + other.rows);
    }
}
