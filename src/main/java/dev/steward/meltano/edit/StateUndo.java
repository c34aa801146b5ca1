package dev.steward.meltano.edit;

import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.Session;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Reversal;
import dev.steward.journal.facts.MeltanoFacts;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.history.StateHistory;
import dev.steward.meltano.history.StateSource;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.StateText;
import dev.steward.meltano.state.States;
import dev.steward.meltano.state.StoredState;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Undoes a change of states. It starts from what the server holds now, so it also repairs an interrupted change. */
public final class StateUndo {
    private static final int DIFFS_SHOWN = 100;

    private StateUndo() {}

    public static Reversal reversal(StateHistory history) {
        return new Reversal(MeltanoFacts.WriteStates.class, (entry, session, job) -> reverse(entry, session, history));
    }

    /** Returns what a journal entry did to states, as a diff. The text is empty for other kinds of entry. */
    public static String changesOf(JournalEntry entry, StateHistory history) {
        MeltanoFacts.WriteStates facts =
                entry.factsOf(MeltanoFacts.WriteStates.class).findFirst().orElse(null);
        if (facts == null) {
            return "";
        }
        var tables = new StateTables(facts.schema(), facts.table());
        var source = new StateSource(entry.origin().serverId(), entry.origin().address(), tables);
        Map<String, StoredState> replaced = history.replacedBy(source, facts.change());
        Map<String, StoredState> written = history.writtenBy(source, facts.change());
        var ids = new TreeSet<>(replaced.keySet());
        ids.addAll(written.keySet());
        String more =
                ids.size() > DIFFS_SHOWN ? "\n\n… and " + Amounts.count(ids.size() - DIFFS_SHOWN, "more state") : "";
        return ids.stream()
                .limit(DIFFS_SHOWN)
                .map(id -> "  " + id + "\n" + StateText.diff(stateOf(replaced.get(id)), stateOf(written.get(id))))
                .collect(joining("\n\n", "", more));
    }

    private static Plan reverse(JournalEntry entry, Session session, StateHistory history) {
        MeltanoFacts.WriteStates facts =
                entry.factsOf(MeltanoFacts.WriteStates.class).findFirst().orElseThrow();
        StateTables tables = new StateTables(facts.schema(), facts.table());
        StateSource source = StateSource.of(session, tables);
        UUID change = facts.change();
        Map<String, StoredState> replaced = history.replacedBy(source, change);
        Map<String, StoredState> written = history.writtenBy(source, change);
        var ids = new TreeSet<>(replaced.keySet());
        ids.addAll(written.keySet());
        Map<String, StoredState> present = new States(session, tables).read(ids).requireAll();
        var changes = new ArrayList<StateChange>();
        var writtenSince = new ArrayList<String>();
        for (String id : ids) {
            var back = new StateChange(id, present.get(id), stateOf(replaced.get(id)));
            changes.add(back);
            if (!back.keepsContents()
                    && !new StateChange(id, present.get(id), stateOf(written.get(id))).keepsContents()) {
                writtenSince.add(id);
            }
        }
        Note risk = Note.risk(
                Amounts.some(writtenSince)
                        + " changed again after this journal entry. Undo overwrites the newer contents, which stay in the state's history.");
        List<Note> notes = writtenSince.isEmpty() ? List.of() : List.of(risk);
        return new StatePlanner(session, source, history).plan("Undo: " + entry.title(), changes, notes);
    }

    private static @Nullable State stateOf(@Nullable StoredState row) {
        return row == null ? null : row.state();
    }
}
