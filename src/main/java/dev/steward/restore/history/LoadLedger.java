package dev.steward.restore.history;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.journal.Ledger;
import dev.steward.json.JsonWriter;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The lines of a ledger that are about one staged table. Its name is made of a UUID, so no two are alike. */
public record LoadLedger(Ledger ledger, TableName staged) {

    /** The finished partitions of every table in a ledger, by the name under which it was staged. None once they have been declared void. */
    public static Map<String, Map<String, SavedPartition>> finishedByTable(Ledger ledger) {
        return ledger.lines().stream()
                .collect(groupingBy(
                        line -> line.path("aside").asText(),
                        Collectors.collectingAndThen(Collectors.toList(), LoadLedger::finishedIn)));
    }

    private static Map<String, SavedPartition> finishedIn(List<JsonNode> lines) {
        return lines.stream().anyMatch(line -> line.has("void"))
                ? Map.of()
                : lines.stream()
                        .filter(line -> line.has("partition"))
                        .map(SavedPartition::fromJson)
                        .collect(toMap(SavedPartition::partition, saved -> saved, (first, again) -> again));
    }

    /** Whether the table is complete and has passed its checks. */
    boolean isReady() {
        return ledger.lines().stream()
                .filter(line -> line.path("aside").asText().equals(staged.table()))
                .reduce((earlier, later) -> later)
                .filter(line -> line.has("checked"))
                .isPresent();
    }

    public void loaded(SavedPartition partition) {
        add(partition.toJson());
    }

    /** The table is no longer ready, because another run is working on it. */
    public void resumed() {
        add(JsonWriter.object().put("resumed", true));
    }

    /** No later run may go on with the partitions that have been loaded. */
    public void declareVoid() {
        add(JsonWriter.object().put("void", true));
    }

    public void checked() {
        add(JsonWriter.object().put("checked", true));
    }

    private void add(ObjectNode line) {
        ledger.add(line.put("aside", staged.table()));
    }
}
