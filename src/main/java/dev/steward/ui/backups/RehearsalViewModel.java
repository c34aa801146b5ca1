package dev.steward.ui.backups;

import dev.steward.restore.rehearsal.Rehearsal;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;

/** What came back in a rehearsal, the failures first. */
public final class RehearsalViewModel extends DialogModel {
    final SelectableRows<Rehearsal.Outcome> outcomes = new SelectableRows<>(Rehearsal.Outcome::id);

    private final Rehearsal rehearsal;

    RehearsalViewModel(Rehearsal rehearsal) {
        this.rehearsal = rehearsal;
        outcomes.setRows(rehearsal.outcomes());
        outcomes.selectFirst(outcome -> outcome.verdict() == Rehearsal.Verdict.FAILED);
    }

    public String title() {
        return Messages.of("rehearsal.rehearsalOf", rehearsal.backup().name());
    }

    public boolean hasPassed() {
        return rehearsal.failure().isEmpty();
    }

    public String summary() {
        return rehearsal.backup().isComplete()
                ? rehearsal.tally()
                : Messages.of("rehearsal.backupItselfIsNot", rehearsal.tally());
    }
}
