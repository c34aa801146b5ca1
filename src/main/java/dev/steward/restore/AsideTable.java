package dev.steward.restore;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.StepRecord;
import dev.steward.schema.AsideNames;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table that Steward has set aside, and that is still there.
 *
 * @param formerName under which it was, or was to be, live
 * @param rows {@link #UNKNOWN} where it was detached and Steward died before it could record them
 * @param bytes on disk, with the copies that undo needs
 * @param open whether its rows can be read
 */
public record AsideTable(
        TableName name,
        @Nullable UUID uuid,
        TableName formerName,
        String cluster,
        JournalEntry entry,
        Content content,
        long rows,
        long bytes,
        boolean open) {
    public static final long UNKNOWN = -1;

    /** Marks the facts of a table whose UUID the server chose after the entry had ended. */
    static final String KNOWN_BY_NAME = "known_by_name";

    public enum Content {
        /** A whole table, view or dictionary, or some of a table's partitions. */
        REPLACED,
        /** A copy of rows that are in the live table, by which undo finds them there. */
        APPENDED
    }

    /** Newest first. A table under such a name whose UUID the journal does not know is not Steward's to list. */
    public static List<AsideTable> all(Journal.Contents journal, Session session) {
        var found = new LinkedHashMap<TableName, AsideTable>();
        var located = new HashMap<TableName, Optional<FoundTable>>();
        for (JournalEntry entry : entriesOf(journal, session)) {
            goneAfter(entry).forEach(name -> located.putIfAbsent(name, Optional.empty()));
            for (StepRecord step : entry.steps()) {
                JsonNode facts = step.undoFacts();
                SwapNames site = SwapNames.fromJson(facts);
                if ((facts.has("outgoing") || facts.has("incoming") || facts.has(KNOWN_BY_NAME))
                        && !isOpeningOrClosing(entry)
                        && !found.containsKey(site.aside())) {
                    located.computeIfAbsent(site.aside(), name -> FoundTable.at(name, session))
                            .filter(table -> isNamedIn(facts, table))
                            .ifPresent(table -> found.put(site.aside(), of(table, site, entry, journal, session)));
                }
            }
        }
        return List.copyOf(found.values());
    }

    public static boolean isOpeningOrClosing(JournalEntry entry) {
        return !entry.steps().isEmpty()
                && entry.settles().isEmpty()
                && entry.steps().stream()
                        .allMatch(step ->
                                List.of(OpenAside.KIND, DetachAside.KIND).contains(step.kind()));
    }

    /** The steps of all entries on this server that have put something under this name, newest first. */
    static List<StepRecord> stepsAt(TableName aside, Journal.Contents journal, Session session) {
        return entriesOf(journal, session).stream()
                .flatMap(entry -> entry.steps().stream())
                .filter(step -> step.undoFacts().path("aside").asText().equals(aside.table())
                        && SwapNames.fromJson(step.undoFacts()).aside().equals(aside))
                .toList();
    }

    public String rowsInWords() {
        return rows == UNKNOWN ? "unknown" : Amounts.number(rows);
    }

    public String sizeInWords() {
        return bytes == UNKNOWN ? "unknown" : Amounts.bytes(bytes);
    }

    SwapNames site() {
        return new SwapNames(formerName, name, cluster);
    }

    /** As the server has it now. */
    FoundTable located(Session session) {
        return FoundTable.at(name, session)
                .filter(found -> Objects.equals(uuid, found.definition().uuid()))
                .orElseThrow(() -> Statements.stale(name));
    }

    /** The names that an entry has left empty, about which the server need not be asked. */
    private static Stream<TableName> goneAfter(JournalEntry entry) {
        return entry.steps().stream()
                .filter(step -> step.status() == StepRecord.Status.DONE)
                .flatMap(step -> switch (step.kind()) {
                    case DropAside.PURGE, DropAside.DISCARD -> Stream.of(SwapNames.nameIn(step.undoFacts()));
                    case PublishTable.KIND, MoveRows.KIND, ReplacePartitions.KIND ->
                        Stream.of(SwapNames.fromJson(step.undoFacts()).aside());
                    default -> Stream.empty();
                });
    }

    private static List<JournalEntry> entriesOf(Journal.Contents journal, Session session) {
        return journal.entries().stream()
                .filter(entry -> entry.origin().serverId().equals(session.serverId())
                        && entry.status() != JournalEntry.Status.RUNNING)
                .toList();
    }

    /** Since format 2 the name is itself made of an ID, which is enough where the journal has no UUID. */
    private static boolean isNamedIn(JsonNode facts, FoundTable table) {
        List<String> known = Stream.of("/outgoing/uuid", "/incoming/uuid")
                .map(path -> facts.at(path).asText(""))
                .filter(uuid -> !uuid.isEmpty())
                .toList();
        return known.contains(String.valueOf(table.definition().uuid()))
                || (known.isEmpty() && facts.has("aside_database"))
                || (facts.has(KNOWN_BY_NAME) && table.definition().uuid() != null);
    }

    private static AsideTable of(
            FoundTable table, SwapNames site, JournalEntry entry, Journal.Contents journal, Session session) {
        List<FoundTable> holders = table.holders(session);
        boolean open = holders.isEmpty() ? table.attached() : holders.stream().anyMatch(FoundTable::attached);
        Optional<JsonNode> measured = stepsAt(table.name(), journal, session).stream()
                .<JsonNode>map(StepRecord::undoFacts)
                .filter(facts -> facts.has(DetachAside.ROWS)
                        && DeactivationState.fromJson(facts.path("outgoing")).is(Optional.of(table)))
                .findFirst();
        boolean countable = open || holders.isEmpty();
        return new AsideTable(
                table.name(),
                table.definition().uuid(),
                site.name(),
                site.cluster(),
                entry,
                AsideNames.matches(table.name().table()) ? Content.REPLACED : Content.APPENDED,
                countable
                        ? table.rows(session)
                        : measured.map(facts -> facts.path(DetachAside.ROWS).asLong())
                                .orElse(UNKNOWN),
                measured.filter(facts -> facts.has(DetachAside.BYTES))
                        .map(facts -> facts.path(DetachAside.BYTES).asLong())
                        .orElseGet(() -> countable
                                ? holders.stream()
                                        .mapToLong(holder -> DetachAside.bytesOf(holder.name(), session))
                                        .sum()
                                : UNKNOWN),
                open);
    }
}
