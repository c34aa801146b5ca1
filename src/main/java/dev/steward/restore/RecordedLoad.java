package dev.steward.restore;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Ledger;
import dev.steward.journal.StepRecord;
import dev.steward.rows.Rows;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table that a recorded restore has built for the rows of a backup.
 *
 * @param load the step that filled it, or was to
 *
 */
record RecordedLoad(JournalEntry entry, StepRecord load, SwapNames site, UUID uuid) {
    /** Loading so much again costs more than keeping it until the user has decided. */
    private static final long WORTH_KEEPING = 1_000_000_000;

    /** Those whose UUIDs are known. */
    static List<RecordedLoad> allOf(JournalEntry entry) {
        Map<TableName, UUID> created = createdBy(entry);
        return entry.steps().stream()
                .filter(step -> step.kind().equals(LoadRows.KIND))
                .flatMap(step -> {
                    SwapNames site = SwapNames.fromJson(step.undoFacts());
                    return Optional.ofNullable(
                            DeactivationState.fromJson(step.undoFacts().path("incoming"))
                                    .uuid())
                            .or(() -> Optional.ofNullable(created.get(site.aside())))
                            .map(uuid -> new RecordedLoad(entry, step, site, uuid))
                            .stream();
                })
                .toList();
    }

    /** The tables that an entry has staged, with rows from a backup or without, by their names. */
    static Map<TableName, UUID> createdBy(JournalEntry entry) {
        return entry.steps().stream()
                .map(StepRecord::undoFacts)
                .filter(facts ->
                        facts.path("staging").asBoolean() && facts.path("uuid").isTextual())
                .collect(toMap(
                        SwapNames::nameIn,
                        facts -> UUID.fromString(facts.path("uuid").asText())));
    }

    /** Drops a table that the running plan has staged, unless it is large. Returns whether it is gone. */
    static boolean discard(TableName name, @Nullable UUID uuid, String cluster, Session session) {
        Optional<FoundTable> found = FoundTable.at(name, session);
        if (found.isPresent()
                && (!DeactivationState.known(uuid).is(found) || DetachAside.bytesOf(name, session) >= WORTH_KEEPING)) {
            return false;
        }
        found.ifPresent(table -> DropAside.discarding(table, cluster).apply(session));
        return true;
    }

    String identity() {
        return load.undoFacts().path("source").asText();
    }

    boolean isFor(RowLoad.Mode mode) {
        return load.undoFacts().path("mode").asText().equalsIgnoreCase(mode.name());
    }

    Ledger ledger(Journal journal) {
        return journal.ledger(UUID.fromString(load.undoFacts().path("ledger").asText()));
    }

    boolean isReady(Journal journal) {
        return load.status() == StepRecord.Status.DONE || LoadRows.isReady(site, ledger(journal));
    }

    /** The step that puts it, or its rows, in place. */
    Optional<StepRecord> publishStep() {
        return entry.steps().stream()
                .filter(step -> List.of(ExchangeTables.KIND, ReplacePartitions.KIND, PublishTable.KIND, MoveRows.KIND)
                                .contains(step.kind())
                        && SwapNames.fromJson(step.undoFacts()).aside().equals(site.aside()))
                .findFirst();
    }

    /** How the live table stood when these rows had arrived. Empty if the run was cut off before it could say. */
    String markAfterwards() {
        Optional<JsonNode> published = publishStep().map(StepRecord::undoFacts);
        return Stream.concat(
                        published.stream(),
                        entry.steps().stream()
                                .filter(step -> step.kind().equals(CarryLateRows.KIND))
                                .map(StepRecord::undoFacts)
                                .filter(facts -> published
                                        .filter(own -> own.path("work").equals(facts.path("work")))
                                        .isPresent()))
                .map(facts -> facts.path("mark").asText(""))
                .collect(joining());
    }

    /** Whether its rows have gone into this live table, which for a view is its inner one. */
    boolean hasReached(FoundTable live, Session session) {
        UUID liveUuid = live.definition().uuid();
        return publishStep()
                .filter(step -> switch (step.kind()) {
                    case MoveRows.KIND ->
                        step.undoFacts().path("uuid").asText().equals(String.valueOf(liveUuid))
                                && step.hasBegun()
                                && lying(session).isEmpty();
                    case ReplacePartitions.KIND ->
                        step.status() == StepRecord.Status.DONE
                                && Replacement.fromJson(step.undoFacts())
                                        .outgoing()
                                        .is(FoundTable.at(Rows.holderOf(live.name(), live.definition()), session));
                    default -> Objects.equals(uuid, liveUuid);
                })
                .isPresent();
    }

    /** While it still lies under the name that it was built under. */
    Optional<FoundTable> lying(Session session) {
        return FoundTable.at(site.aside(), session)
                .filter(found -> Objects.equals(uuid, found.definition().uuid()));
    }
}
