package dev.steward.restore.recovery;

import dev.steward.clickhouse.ClusterChoice;
import dev.steward.clickhouse.ClusterNode;
import dev.steward.clickhouse.ClusterNodes;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.StepRecord;
import dev.steward.journal.facts.LeftAside;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.ServerSideFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.StatementsStep;
import dev.steward.restore.step.WorkTables;
import dev.steward.restore.step.aside.DetachAside;
import dev.steward.schema.AsideNames;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.SwapNames;
import dev.steward.text.Amounts;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
        OnCluster cluster,
        JournalEntry entry,
        Content content,
        long rows,
        long bytes,
        boolean open) {
    public static final long UNKNOWN = -1;

    public enum Content {
        /** A whole table, view or dictionary, or some of a table's partitions. */
        REPLACED,
        /** A table that a restore has begun to build, or a copy that it has made, and that has never been live. */
        STAGED,
        /** A copy of rows that are in the live table, by which undo finds them there. */
        APPENDED
    }

    /** Newest first. A table under such a name whose UUID the journal does not know is not Steward's to list. */
    public static List<AsideTable> all(Journal.Contents journal, Session session) {
        var found = new LinkedHashMap<TableName, AsideTable>();
        var located = new HashMap<TableName, Optional<FoundTable>>();
        for (JournalEntry entry : entriesOf(journal, session)) {
            goneAfter(entry).forEach(name -> located.putIfAbsent(name, Optional.empty()));
            if (isOpeningOrClosing(entry)) {
                continue;
            }
            for (StepRecord step : entry.steps()) {
                LeftAside left = step.facts().leftAside().orElse(null);
                if (left != null && !found.containsKey(left.names().aside())) {
                    located.computeIfAbsent(left.names().aside(), name -> FoundTable.at(name, session))
                            .filter(table -> isRecordedIn(step.facts(), left, table))
                            .ifPresent(
                                    table -> found.put(table.name(), of(table, left.names(), entry, journal, session)));
                }
                if (step.facts() instanceof ServerSideFacts.Restore restore
                        && restore.staged() != null
                        && !step.isDone()) {
                    for (FoundTable copy : abandonedCopies(restore.staged(), journal, session)) {
                        found.put(copy.name(), of(copy, restore.staged().names(), entry, journal, session));
                    }
                }
            }
        }
        return List.copyOf(found.values());
    }

    /** On each node of the cluster. Without a cluster, the connected server is the only node. */
    public static Map<ClusterNode, List<AsideTable>> byNode(
            Journal.Contents journal, @Nullable ClusterChoice cluster, Server server, Job job) {
        var all = new LinkedHashMap<ClusterNode, List<AsideTable>>();
        (cluster == null
                        ? List.of(new ClusterNode(1, 1, "this server", server.session(job)))
                        : new ClusterNodes(cluster, server.pinnedSession(job)).all())
                .forEach(node -> all.put(node, all(journal, node.session())));
        return all;
    }

    public static boolean isOpeningOrClosing(JournalEntry entry) {
        return entry.settles().isEmpty()
                && entry.hasOnly(facts ->
                        facts instanceof ObjectFacts.OpenAside || facts instanceof PreparationFacts.DetachAside);
    }

    /** The steps of all entries on this server that have put something under this name, newest first. */
    static List<StepFacts> stepsAt(TableName aside, Journal.Contents journal, Session session) {
        return entriesOf(journal, session).stream()
                .flatMap(entry -> entry.steps().stream())
                .map(StepRecord::facts)
                .filter(facts -> facts.usesAside(aside))
                .toList();
    }

    /** What it is, with the name of the live table. */
    public String inWords() {
        return switch (content) {
            case REPLACED -> formerName.toString();
            case STAGED -> "Unfinished restore of " + formerName;
            case APPENDED ->
                (UnfinishedRepairs.isRepair(entry)
                                ? "Copy of the rows put back into "
                                : "Copy of the rows appended to ")
                        + formerName;
        };
    }

    public String rowsInWords() {
        return rows == UNKNOWN ? "unknown" : Amounts.number(rows);
    }

    public String sizeInWords() {
        return bytes == UNKNOWN ? "unknown" : Amounts.bytes(bytes);
    }

    SwapNames names() {
        return new SwapNames(formerName, name, cluster);
    }

    /** The table as the server has it now. Refuses if it has been replaced. */
    FoundTable find(Session session) {
        return FoundTable.at(name, session)
                .filter(found -> Objects.equals(uuid, found.uuid()))
                .orElseThrow(() -> StatementsStep.stale(name));
    }

    /** The snapshot goes with the table that the server stages. If Steward was killed before there was one, it is listed by itself. */
    private static List<FoundTable> abandonedCopies(
            ServerSideFacts.StagedTable staged, Journal.Contents journal, Session session) {
        TableName aside = staged.names().aside();
        if (stepsAt(aside, journal, session).size() > 1 || WorkTables.exists(aside, session)) {
            return List.of();
        }
        var work = new WorkTables(staged.work());
        return Stream.concat(Stream.of(work.snapshot()), work.drafts(session).stream())
                .flatMap(copy -> FoundTable.at(copy, session).stream())
                .toList();
    }

    /** The names that an entry has left empty, about which the server need not be asked. */
    private static Stream<TableName> goneAfter(JournalEntry entry) {
        return entry.steps().stream().filter(StepRecord::isDone).flatMap(step -> step.facts().vacatedName().stream());
    }

    private static List<JournalEntry> entriesOf(Journal.Contents journal, Session session) {
        return journal.entries().stream()
                .filter(entry -> entry.origin().serverId().equals(session.serverId())
                        && entry.status() != JournalEntry.Status.RUNNING)
                .toList();
    }

    /** Where the journal has no UUID, a name that is made of an ID is enough. */
    private static boolean isRecordedIn(StepFacts step, LeftAside left, FoundTable table) {
        UUID uuid = table.uuid();
        return left.uuids().isEmpty()
                ? AsideNames.isMadeOfId(table.name().table())
                        || (step instanceof ServerSideFacts.Restore && uuid != null)
                : uuid != null && left.uuids().contains(uuid);
    }

    private static Content contentOf(TableName aside, Journal.Contents journal, Session session) {
        if (!AsideNames.matches(aside.table())) {
            return stepsAt(aside, journal, session).isEmpty() ? Content.STAGED : Content.APPENDED;
        }
        boolean onlyBuilt = journal.unreadable().isEmpty()
                && entriesOf(journal, session).stream()
                        .flatMap(entry -> entry.steps().stream())
                        .filter(StepRecord::mayHaveRun)
                        .map(StepRecord::facts)
                        .filter(facts -> facts.usesAside(aside))
                        .allMatch(facts -> facts instanceof PreparationFacts.LoadRows
                                || facts instanceof ObjectFacts.CreateObject
                                || facts instanceof ServerSideFacts.Restore);
        return onlyBuilt ? Content.STAGED : Content.REPLACED;
    }

    private static AsideTable of(
            FoundTable table, SwapNames names, JournalEntry entry, Journal.Contents journal, Session session) {
        List<FoundTable> holders = table.holders(session);
        boolean open = holders.isEmpty() ? table.attached() : holders.stream().anyMatch(FoundTable::attached);
        Optional<LeftAside> measured = stepsAt(table.name(), journal, session).stream()
                .flatMap(facts -> facts.leftAside().stream())
                .filter(left ->
                        left.rows() != null && left.uuids().stream().allMatch(uuid -> uuid.equals(table.uuid())))
                .findFirst();
        boolean countable = open || holders.isEmpty();
        long rows =
                countable ? table.rows(session) : measured.map(LeftAside::rows).orElse(UNKNOWN);
        long bytes = measured.map(LeftAside::bytes).orElseGet(() -> countable ? bytesIn(holders, session) : UNKNOWN);
        Content content = contentOf(table.name(), journal, session);
        return new AsideTable(
                table.name(), table.uuid(), names.name(), names.cluster(), entry, content, rows, bytes, open);
    }

    private static long bytesIn(List<FoundTable> holders, Session session) {
        return holders.stream()
                .mapToLong(holder -> DetachAside.bytesOf(holder.name(), session))
                .sum();
    }
}
