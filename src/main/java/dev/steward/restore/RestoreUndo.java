package dev.steward.restore;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Reversal;
import dev.steward.journal.Step;
import dev.steward.journal.StepRecord;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Set;
import java.util.UUID;

/** Takes back a restore by setting aside what it created. Nothing is dropped. */
public final class RestoreUndo {
    private RestoreUndo() {}

    public static Reversal reversal() {
        return new Reversal(
                Set.of(CreateDatabase.KIND, CreateObject.KIND), (entry, session, job) -> reverse(entry, session));
    }

    private static Plan reverse(JournalEntry entry, Session session) {
        var steps = new ArrayList<Step>();
        var notes = new ArrayList<Note>();
        for (StepRecord step : entry.steps()) {
            JsonNode facts = step.undoFacts();
            if (step.status() == StepRecord.Status.NOT_DONE) {
                continue;
            }
            if (step.kind().equals(CreateDatabase.KIND)) {
                notes.add(Note.info("The database " + facts.path("database").asText() + " stays."));
            } else if (!facts.path("uuid").isTextual()) {
                throw new Refusal(
                        "The journal has no UUID for this, so Steward cannot tell it from a later object of that name: "
                                + step.description() + ".",
                        "Rename or drop it by hand.");
            } else {
                SetAside.find(UUID.fromString(facts.path("uuid").asText()), entry.id(), session)
                        .ifPresent(aside -> {
                            steps.add(0, aside);
                            if (aside.rows() > 0) {
                                notes.add(Note.risk(aside.name() + " has got " + Amounts.count(aside.rows(), "row")
                                        + " since. They are set aside with it."));
                            }
                        });
            }
        }
        notes.add(Note.info(
                steps.isEmpty()
                        ? "Nothing that it created is left."
                        : "Nothing is dropped: what was restored gets another name."));
        return new Plan(entry.title(), session.serverId(), steps, notes);
    }
}
