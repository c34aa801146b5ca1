package dev.steward.activity;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Reversal;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ActivityFacts;
import dev.steward.restore.request.Losses;
import dev.steward.restore.step.LiveGuard;
import dev.steward.rows.PartList;
import dev.steward.rows.PartName;
import dev.steward.rows.Rows;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.Ttls;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.MergePause;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Plans the attaching of detached parts, and its undo. */
public final class PartPlans {
    private PartPlans() {}

    /**
     * Plans the attaching of these parts.
     *
     * @param acceptLoss whether a part may be attached to a partition that has rows
     * @param keepDuplicates whether a part stays attached although the table had some of its rows
     */
    public static Plan attach(
            TableName name, List<String> names, boolean acceptLoss, boolean keepDuplicates, Server server, Job job) {
        return attach(name, names, acceptLoss, keepDuplicates, server.pinnedSession(job));
    }

    /** A kill is refused, so that undoing the latest entry does not pass over it and undo an earlier change by surprise. */
    public static Reversal reversal() {
        return new Reversal(ActivityFacts.class, (entry, session, job) -> {
            if (entry.factsOf(ActivityFacts.KillMutation.class).findAny().isPresent()) {
                throw new Refusal(
                        "A killed mutation cannot be resumed.",
                        "Run its statement again. To undo an earlier change, choose its journal entry.");
            }
            List<ActivityFacts.DetachPart> detached =
                    entry.attempted(ActivityFacts.DetachPart.class).toList();
            if (detached.isEmpty()) {
                return detach(entry.attempted(ActivityFacts.AttachPart.class).toList(), session);
            }
            ActivityFacts.DetachPart first = detached.get(0);
            LiveObject table = located(first.database(), first.table(), first.uuid(), session);
            List<String> parts =
                    detached.stream().map(ActivityFacts.DetachPart::part).toList();
            return attach(table.name(), parts, true, false, session);
        });
    }

    /** Refuses if the name belongs to another table by now. */
    static void requireSame(LiveObject table, Session session) {
        if (new LiveSchema(session)
                .object(table.name())
                .filter(now -> Objects.equals(now.uuid(), table.uuid()))
                .isEmpty()) {
            throw new Refusal(
                    table.name() + " has been dropped or replaced since the plan was made.", "Make the plan again.");
        }
    }

    private static Plan attach(
            TableName name, List<String> names, boolean acceptLoss, boolean keepDuplicates, Session session) {
        LiveObject table = Activity.requireHolderOf(name, session);
        List<DetachedPart> parts = chosen(name, names, DetachedPart.all(table.name(), session));
        PartList live = PartList.of(table.name(), List.of(), session).withoutPatches();
        boolean pauses = MergePause.isPossible(table.name(), session);
        long bytes = parts.stream().mapToLong(DetachedPart::bytes).sum();
        String count = Amounts.count(parts.size(), "part");
        var notes = new ArrayList<Note>();
        notes.add(
                Note.info(
                        "This attaches " + count + " of " + Amounts.bytes(bytes)
                                + ". Materialized views do not fire. Mutations that ran while a part was detached have not changed its rows."));
        notes.addAll(risksOf(parts, table, live));
        notes.add(
                keepDuplicates
                        ? Note.warning(
                                "A part stays attached even if the table has its rows already. Steward counts the duplicated rows.")
                        : Note.info(
                                "Steward compares each part with its partition right after attaching it. If the table had any of the rows already, Steward detaches the part again."));
        if (!pauses) {
            notes.add(
                    Note.warning(
                            "Steward cannot pause merges here, so a merge may take a part in before it has been compared. "
                                    + "Pausing needs ClickHouse 25.2, SYSTEM MERGES on the table, and SELECT on system.processes and system.mutations."));
        }
        if (Ttls.anyIn(table.definition())) {
            notes.add(Note.warning("The TTL of " + name + " also applies to the attached rows."));
        }
        var guard = new LiveGuard();
        List<Step> steps = parts.stream()
                .<Step>map(part -> new AttachPart(table, part, keepDuplicates, pauses ? guard.pause() : null))
                .toList();
        String title = "Attach " + count + " to " + name;
        return new Plan(title, session.serverId(), steps, Losses.require(notes, acceptLoss)).guardedBy(guard);
    }

    private static List<DetachedPart> chosen(TableName table, List<String> names, List<DetachedPart> all) {
        for (String name : names) {
            if (all.stream().noneMatch(part -> part.name().equals(name))) {
                throw new Refusal(
                        table + " has no detached part " + name + ".", "The part may have been attached or removed.");
            }
        }
        List<DetachedPart> parts =
                all.stream().filter(part -> names.contains(part.name())).toList();
        for (DetachedPart part : parts) {
            if (!part.whyNotAttachable().isEmpty()) {
                throw new Refusal(part.whyNotAttachable(), "If the table lacks rows, get them back from a backup.");
            }
            for (DetachedPart other : parts) {
                if (!other.equals(part) && overlap(part.name(), other.name())) {
                    throw new Refusal(
                            "The parts " + part.name() + " and " + other.name()
                                    + " hold the same inserts, so attaching both would duplicate rows.",
                            "Choose one of the two.");
                }
            }
        }
        return parts;
    }

    /** No statement can read a detached part, so its name and its partition are all that is known beforehand. */
    private static List<Note> risksOf(List<DetachedPart> parts, LiveObject table, PartList live) {
        var risks = new ArrayList<Note>();
        List<String> covered = parts.stream()
                .map(DetachedPart::name)
                .filter(part -> live.names().stream().anyMatch(active -> overlap(part, active)))
                .toList();
        if (!covered.isEmpty()) {
            risks.add(Losses.note(table.name() + " already has the block numbers of " + Amounts.some(covered)
                    + ", so it probably has their rows too."));
        }
        List<String> filled = parts.stream()
                .map(DetachedPart::partition)
                .distinct()
                .filter(live.partitions()::contains)
                .toList();
        if (!filled.isEmpty()) {
            risks.add(Losses.note(table.name() + " has rows in "
                    + (filled.size() == 1 ? "partition " : "the partitions ") + Amounts.some(filled)
                    + ". If the detached rows were loaded again, queries see them twice until the comparison ends. "
                    + "A row that was loaded again with any other value is not recognised, and stays twice."));
            if (Rows.areMerged(table.definition())) {
                risks.add(
                        Losses.note(
                                table.name()
                                        + " merges rows that have the same key. An attached row may replace a newer row, or be added to it."));
            }
        }
        return risks;
    }

    private static boolean overlap(String part, String other) {
        return PartName.parse(part)
                .flatMap(one -> PartName.parse(other)
                        .filter(two -> one.partition().equals(two.partition())
                                && one.firstBlock() <= two.lastBlock()
                                && two.firstBlock() <= one.lastBlock()))
                .isPresent();
    }

    private static Plan detach(List<ActivityFacts.AttachPart> attached, Session session) {
        var steps = new ArrayList<Step>();
        for (ActivityFacts.AttachPart facts : attached) {
            LiveObject table = located(facts.database(), facts.table(), facts.uuid(), session);
            if (facts.attachedAs().isEmpty()) {
                if (DetachedPart.exists(table.name(), facts.part(), session)) {
                    continue;
                }
                throw new Refusal(
                        "Steward did not learn the name that the server gave to part " + facts.part() + ".",
                        "Look the part up in system.parts, and detach it yourself.");
            }
            steps.add(new DetachPart(
                    table,
                    DetachPart.currentNameOf(facts.attachedAs(), table.name(), session)
                            .orElseThrow(() -> new Refusal(
                                    "Part " + facts.attachedAs() + " of " + table.name()
                                            + " has been merged with other rows, or removed, so it cannot be detached again.",
                                    "Nothing was changed."))));
        }
        Note effect = Note.info("The rows leave the table, and stay on disk as detached parts.");
        return new Plan("", session.serverId(), steps, List.of(effect));
    }

    /** By its UUID, if it has one. */
    private static LiveObject located(String database, String table, @Nullable UUID uuid, Session session) {
        var name = new TableName(database, table);
        return (uuid == null ? Optional.of(name) : FoundTable.by(uuid, session).map(FoundTable::name))
                .flatMap(new LiveSchema(session)::object)
                .orElseThrow(() -> new Refusal(name + " has been dropped or replaced since.", "Nothing was changed."));
    }
}
