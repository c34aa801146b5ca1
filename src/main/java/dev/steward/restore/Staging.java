package dev.steward.restore;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Ledger;
import dev.steward.journal.Step;
import dev.steward.journal.StepRecord;
import dev.steward.rows.Partition;
import dev.steward.schema.TableEngine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A table that a recorded restore has built for the rows of a backup.
 *
 * @param load the step that filled it, or was to
 */
record Staging(JournalEntry entry, StepRecord load, Site site, UUID uuid) {
    /** Those whose UUIDs are known. */
    static List<Staging> allOf(JournalEntry entry) {
        Map<String, String> created = new HashMap<>();
        var all = new ArrayList<Staging>();
        for (StepRecord step : entry.steps()) {
            JsonNode facts = step.undoFacts();
            if (facts.path("staging").asBoolean() && facts.path("uuid").isTextual()) {
                created.put(facts.path("table").asText(), facts.path("uuid").asText());
            } else if (step.kind().equals(LoadRows.KIND)) {
                Optional.ofNullable(facts.at("/incoming/uuid")
                                .asText(created.get(facts.path("aside").asText())))
                        .ifPresent(
                                uuid -> all.add(new Staging(entry, step, Site.fromJson(facts), UUID.fromString(uuid))));
            }
        }
        return all;
    }

    String identity() {
        return load.undoFacts().path("source").asText();
    }

    boolean isFor(Load.Mode mode) {
        return load.undoFacts().path("mode").asText().equalsIgnoreCase(mode.name());
    }

    Ledger ledger(Journal journal) {
        return journal.ledger(UUID.fromString(load.undoFacts().path("ledger").asText()));
    }

    /** The step that puts it, or its rows, in place. */
    Optional<StepRecord> sequel() {
        return entry.steps().stream()
                .filter(step -> List.of(Swap.KIND, Publish.KIND, MoveRows.KIND).contains(step.kind())
                        && step.undoFacts()
                                .path("aside")
                                .asText()
                                .equals(site.aside().table()))
                .findFirst();
    }

    boolean hasBegunSequel() {
        return sequel().filter(step -> step.hasBegun() && step.status() != StepRecord.Status.NOT_DONE)
                .isPresent();
    }

    /** Whether its rows are in the table with this UUID now, or on their way into it. */
    boolean hasReached(@Nullable UUID live) {
        return uuid.equals(live)
                || sequel().filter(step -> step.kind().equals(MoveRows.KIND)
                                && step.undoFacts().path("uuid").asText().equals(String.valueOf(live)))
                        .filter(step -> !isFor(Load.Mode.APPEND) || hasBegunSequel())
                        .isPresent();
    }

    /** While it still lies under the name that it was built under. */
    Optional<Located> lying(Session session) {
        return Located.at(site.aside(), session)
                .filter(found -> uuid.equals(found.definition().uuid()));
    }

    /** Several entries may have worked on it, so all of them must show that it was never swapped in. */
    Optional<Step> discarding(Journal.Contents journal, Session session) {
        return Swaps.mayHaveBegun(site.aside(), journal)
                ? Optional.empty()
                : lying(session).map(found -> new Drop(found, site.cluster(), null));
    }

    /** Whether a new restore of its table neither goes on with it nor still has rows to take from it. */
    boolean isLeftOverFor(@Nullable Wanted object) {
        if (object == null
                || hasReached(object.live() == null ? null : object.live().uuid())) {
            return false;
        }
        return object.load() == null
                || object.load().resumed() == null
                || !object.load().resumed().uuid.equals(uuid);
    }

    /** The step that completes it, where that is no swap and needs no backup. */
    Optional<Step> finishing(Session session) {
        boolean publishable = load.status() == StepRecord.Status.DONE
                && sequel().filter(step -> step.kind().equals(Publish.KIND)).isPresent();
        return publishable ? lying(session).map(found -> new Publish(site, uuid)) : finishingMove(session);
    }

    /** Only a whole table that has passed its check can be swapped in without it. */
    boolean needsBackup(Session session) {
        boolean ready = load.status() == StepRecord.Status.DONE
                && isFor(Load.Mode.WHOLE)
                && sequel().filter(step -> step.kind().equals(Swap.KIND)).isPresent();
        return !hasReached(Located.at(site.name(), session)
                        .map(live -> live.definition().uuid())
                        .orElse(null))
                && !(ready && lying(session).isPresent());
    }

    /** What is left of a move that has begun. Partitions leave the table as they go, so none can arrive twice. */
    Optional<Step> finishingMove(Session session) {
        Located target = Located.at(site.name(), session).orElse(null);
        return target == null || !hasReached(target.definition().uuid())
                ? Optional.empty()
                : lying(session)
                        .filter(found -> TableEngine.of(found.definition()).isMergeTree() || target.rows(session) == 0)
                        .map(found -> new MoveRows(
                                site,
                                found.definition(),
                                target.definition(),
                                Partition.allOf(site.aside(), session).orElse(List.of()).stream()
                                        .map(Partition::id)
                                        .toList(),
                                isFor(Load.Mode.APPEND)));
    }
}
