package dev.steward.ui.dialog;

import dev.steward.journal.Note;
import java.util.List;

/** Shows the notes of a job that do not fit into the job bar. */
public final class ReportViewModel extends DialogModel {
    final String title;
    final List<Note> notes;

    public ReportViewModel(String title, List<Note> notes) {
        this.title = title;
        this.notes = notes;
    }
}
