package dev.steward.restore;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.journal.StepRecord;
import dev.steward.rows.Rows;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A table that Steward has set aside, and that is still there.
 *
 * @param formerName under which it was, or was to be, live
 * @param bytes on disk, where the server says
 */
public record AsideTable(
        TableName name,
        UUID uuid,
        TableName formerName,
        String cluster,
        JournalEntry entry,
        long rows,
        long bytes,
        boolean attached) {
    /** Marks the facts of a table whose UUID the server chose after the entry had ended. */
    static final String KNOWN_BY_NAME = "known_by_name";

    /** Newest first. A table under such a name whose UUID the journal does not know is not Steward's to list. */
    public static List<AsideTable> all(Journal.Contents journal, Session session) {
        var found = new LinkedHashMap<TableName, AsideTable>();
        journal.entries().stream()
                .filter(entry -> entry.origin().serverId().equals(session.serverId())
                        && entry.status() != JournalEntry.Status.RUNNING)
                .forEach(entry -> entry.steps().stream()
                        .map(StepRecord::undoFacts)
                        .filter(facts -> facts.has("outgoing") || facts.has("incoming") || facts.has(KNOWN_BY_NAME))
                        .forEach(facts -> {
                            Site site = Site.fromJson(facts);
                            List<String> known = Stream.of("/outgoing/uuid", "/incoming/uuid")
                                    .map(path -> facts.at(path).asText(""))
                                    .toList();
                            if (!found.containsKey(site.aside())) {
                                Located.at(site.aside(), session)
                                        .filter(table -> (facts.has(KNOWN_BY_NAME)
                                                        && table.definition().uuid() != null)
                                                || known.contains(String.valueOf(
                                                        table.definition().uuid())))
                                        .ifPresent(table -> found.put(site.aside(), of(table, site, entry, session)));
                            }
                        }));
        return List.copyOf(found.values());
    }

    public static Plan purge(List<AsideTable> tables, Server server, Job job) {
        Session session = server.pinnedSession(job);
        List<Step> steps = tables.stream()
                .<Step>map(table -> new Drop(
                        Located.at(table.name, session)
                                .filter(found ->
                                        table.uuid.equals(found.definition().uuid()))
                                .orElseThrow(() -> Statements.stale(table.name)),
                        table.cluster,
                        table.formerName))
                .toList();
        var notes = new ArrayList<Note>();
        notes.add(
                tables.isEmpty()
                        ? Note.info("Nothing is set aside.")
                        : Note.risk("This destroys "
                                + Amounts.count(
                                        tables.stream()
                                                .mapToLong(AsideTable::rows)
                                                .sum(),
                                        "row") + " for good, and what set them aside can no longer be undone."));
        if (tables.stream().anyMatch(table -> !table.attached)) {
            notes.add(
                    Note.warning(
                            "What is detached must be attached to be dropped. A materialized view processes any insert of that moment."));
        }
        return new Plan(
                "Purge " + (tables.size() == 1 ? tables.get(0).name.toString() : Amounts.count(tables.size(), "table")),
                session.serverId(),
                steps,
                notes);
    }

    private static AsideTable of(Located table, Site site, JournalEntry entry, Session session) {
        TableName holder = Rows.holderOf(table.name(), table.definition());
        long bytes = session.first(
                        Sql.of(
                                "SELECT toInt64(ifNull(total_bytes, 0)) AS bytes FROM system.tables WHERE database = ? AND name = ?",
                                holder.database(),
                                holder.table()),
                        row -> row.number("bytes"))
                .orElse(0L);
        return new AsideTable(
                table.name(),
                requireNonNull(table.definition().uuid()),
                site.name(),
                site.cluster(),
                entry,
                table.rows(session),
                bytes,
                table.attached());
    }
}
