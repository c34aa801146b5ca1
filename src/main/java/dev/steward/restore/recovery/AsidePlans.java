package dev.steward.restore.recovery;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.ClusterChoice;
import dev.steward.clickhouse.Reach;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.journal.ClusterPlan;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.NodePlan;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.restore.history.UnfinishedEntries;
import dev.steward.restore.plan.RowPolicyExposure;
import dev.steward.restore.request.Losses;
import dev.steward.restore.step.LiveGuard;
import dev.steward.restore.step.WorkTables;
import dev.steward.restore.step.aside.DetachAside;
import dev.steward.restore.step.aside.DropAside;
import dev.steward.restore.step.aside.OpenAside;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.References;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.FoundTable;
import dev.steward.table.PausedView;
import dev.steward.table.Replicas;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Plans what a user does with the tables that are set aside. */
public final class AsidePlans {
    private final Journal.Contents journal;
    private final Session session;
    private final boolean acceptLoss;

    public AsidePlans(Journal.Contents journal, boolean acceptLoss, Server server, Job job) {
        this(journal, acceptLoss, server.pinnedSession(job));
    }

    private AsidePlans(Journal.Contents journal, boolean acceptLoss, Session session) {
        this.journal = journal;
        this.session = session;
        this.acceptLoss = acceptLoss;
    }

    public Plan purge(List<AsideTable> tables) {
        var notes = new ArrayList<Note>();
        List<Step> steps =
                tables.stream().map(table -> dropping(table).addingTo(notes)).toList();
        notes.add(tables.isEmpty() ? Note.info("Nothing is set aside.") : Note.risk(effectOfPurging(tables)));
        return plan("Purge", tables, notes, steps);
    }

    /** Each table is dropped on those nodes of the cluster that have it. */
    public Plan purge(Set<TableName> names, ClusterChoice cluster) {
        var plans = new ArrayList<NodePlan>();
        var unknown = new TreeSet<>(names);
        AsideTable.byNode(journal, cluster, session.server(), session.job()).forEach((node, all) -> {
            List<AsideTable> named =
                    all.stream().filter(table -> names.contains(table.name())).toList();
            named.forEach(table -> unknown.remove(table.name()));
            if (!named.isEmpty()) {
                plans.add(new NodePlan(node, new AsidePlans(journal, acceptLoss, node.session()).purge(named)));
            }
        });
        if (!unknown.isEmpty()) {
            throw new Refusal(
                    "Steward has not set aside " + Amounts.some(List.copyOf(unknown)) + " on any node of "
                            + cluster.name() + ".",
                    Remedy.of("Take the names from the list.", Action.SHOW_ASIDE));
        }
        String title = "Purge " + Amounts.count(names.size(), "table") + " on cluster " + cluster.name();
        return ClusterPlan.of(title, plans, Map.of(), List.of(), session);
    }

    public Plan open(AsideTable table) {
        FoundTable found = table.find(session);
        List<FoundTable> holders = found.holders(session);
        if (holders.isEmpty()) {
            throw new Refusal(
                    table.formerName() + " has no rows of its own, so there is nothing to open.",
                    "To see its definition, run: SHOW CREATE TABLE " + table.name());
        }
        var notes = new ArrayList<>(Losses.notes(RowPolicyExposure.ofOpening(table.names(), session)));
        String readable = Amounts.some(holders.stream().map(FoundTable::name).toList());
        Remedy closing = Remedy.of(
                "Close it when you are done.", Action.CLOSE_ASIDE, table.name().toString());
        notes.add(Note.info("Read its rows from " + readable + ".").with(closing));
        List<FoundTable> closed =
                holders.stream().filter(holder -> !holder.attached()).toList();
        Step opening = new OpenAside(table.names(), closed, DeactivationState.of(found.definition()));
        return plan("Open", List.of(table), notes, closed.isEmpty() ? List.of() : List.of(opening));
    }

    public Plan close(AsideTable table) {
        FoundTable found = table.find(session);
        requireFinished(table);
        if (!found.canBeDetached()) {
            throw new Refusal(
                    table.name() + " keeps its rows in memory, and would lose them if it were detached.",
                    "Purge it when you no longer need it.");
        }
        Note note = Note.info(
                table.open()
                        ? "No query can read it afterwards. It can be opened again."
                        : table.name() + " is closed already.");
        WorkTables work = workOf(table).stream().findFirst().orElse(null);
        Step closing = new DetachAside(table.names(), DeactivationState.of(found.definition()), work);
        return plan("Close", List.of(table), List.of(note), table.open() ? List.of(closing) : List.of());
    }

    private String effectOfPurging(List<AsideTable> tables) {
        return tables.stream()
                .collect(groupingBy(AsideTable::content, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(alike -> effectOfPurging(alike.getKey(), alike.getValue()))
                .collect(joining(" "));
    }

    private String effectOfPurging(AsideTable.Content content, List<AsideTable> tables) {
        Set<Boolean> ofRepairs = tables.stream()
                .map(table -> UnfinishedRepairs.isOrFinishesRepair(table.entry(), journal))
                .collect(toSet());
        String other = content == AsideTable.Content.APPENDED ? "append" : "restore";
        String change = ofRepairs.size() > 1 ? other + " and the repair" : ofRepairs.contains(true) ? "repair" : other;
        String rows = tables.stream().anyMatch(table -> table.rows() == AsideTable.UNKNOWN)
                ? "their rows"
                : Amounts.count(tables.stream().mapToLong(AsideTable::rows).sum(), "row");
        return switch (content) {
            case REPLACED ->
                "This deletes " + rows + " for good. The " + change + " that set them aside can no longer be undone.";
            case STAGED ->
                "This deletes what an unfinished restore has staged, so that restore must begin again. No live table changes.";
            case APPENDED ->
                (ofRepairs.contains(true) ? "The rows that were put back" : "The appended rows")
                        + " stay in the live table, and the " + change + " can no longer be undone.";
        };
    }

    private Noted<Step> dropping(AsideTable table) {
        FoundTable found = table.find(session);
        requireFinished(table);
        Step drop = new DropAside(found, table.cluster(), table.formerName(), workOf(table));
        Reach reach = Replicas.reachOf(table.name(), table.cluster(), session);
        if (!reach.isOneNode()
                && found.holders(session).stream()
                        .anyMatch(holder -> Replicas.haveOtherRows(reach, holder.definition()))) {
            String loss = table.name() + " would be dropped on every node of " + reach.words()
                    + ". The other nodes have rows of their own in it, and Steward has counted only those on this node.";
            return Noted.of(drop, Losses.note(loss));
        }
        return !found.attached() && PausedView.isNeeded(found.definition()) && isFed(found)
                ? Noted.of(
                        drop,
                        Losses.note("The materialized view " + table.name()
                                + " must be attached to be dropped, and would process any insert of that moment."))
                : Noted.of(drop);
    }

    private boolean isFed(FoundTable view) {
        Set<ObjectId> needs = new References(ObjectId.of(view.name()), view.definition(), id -> false).needed();
        return new LiveSchema(session).definitions(needs).size() == needs.size();
    }

    /** While a change is halfway, its set-aside table may hold rows that belong in the live table. */
    private void requireFinished(AsideTable table) {
        for (JournalEntry entry : UnfinishedEntries.in(journal, session.serverId())) {
            if (!new HalfwayChanges(journal, new LiveGuard(), session)
                    .begunBy(entry, table.formerName()::equals)
                    .isEmpty()) {
                throw new Refusal(
                        "Entry " + entry.id() + " was left halfway, and may still need " + table.name() + ".",
                        Remedy.of("Finish it, or undo it.", Action.RECOVER));
            }
        }
    }

    private List<WorkTables> workOf(AsideTable table) {
        return AsideTable.stepsAt(table.name(), journal, session).stream()
                .flatMap(facts -> facts.workId().stream())
                .map(WorkTables::new)
                .distinct()
                .toList();
    }

    private Plan plan(String verb, List<AsideTable> tables, List<Note> notes, List<Step> steps) {
        String what = tables.size() == 1
                ? "the set-aside " + tables.get(0).formerName()
                : Amounts.count(tables.size(), "table");
        return new Plan(verb + " " + what, session.serverId(), steps, Losses.require(notes, acceptLoss));
    }
}
