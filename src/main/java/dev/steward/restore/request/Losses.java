package dev.steward.restore.request;

import static java.util.stream.Collectors.joining;

import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.rows.Expiry;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Optional;

/** The ways in which a plan would lose, duplicate or expose data. They are found as notes, and refused together unless the user has accepted them. */
public final class Losses {
    private static final Remedy ACCEPT =
            Remedy.of("Nothing was changed. To go ahead anyway, accept the risk.", Action.ACCEPT_LOSS);
    private static final int MOST_NAMED = 20;

    private Losses() {}

    /** A note that must pass {@link #require} before it is shown. */
    public static Note note(String problem) {
        return Note.risk(problem).with(ACCEPT);
    }

    /** The same, where the user also has a way to avoid the loss. */
    public static Note note(String problem, Remedy avoiding) {
        return Note.risk(problem).with(avoiding.and(ACCEPT));
    }

    public static List<Note> notes(Optional<String> problem) {
        return problem.map(Losses::note).stream().toList();
    }

    /** The refusal names every loss, because the user's answer will hold for them all. Returns the notes as the plan shows them. */
    public static List<Note> require(List<Note> notes, boolean accepted) {
        List<String> problems =
                notes.stream().filter(Losses::isLoss).map(Note::text).distinct().toList();
        if (!accepted && !problems.isEmpty()) {
            int unnamed = problems.size() - MOST_NAMED;
            String rest = unnamed > 0 ? "\nThere are " + Amounts.number(unnamed) + " more such problems." : "";
            Optional<Remedy> avoiding = notes.stream()
                    .filter(Losses::isLoss)
                    .map(Note::remedy)
                    .filter(remedy -> !remedy.equals(ACCEPT))
                    .findFirst();
            throw new Refusal(
                    problems.stream().limit(MOST_NAMED).collect(joining("\n")) + rest, avoiding.orElse(ACCEPT));
        }
        return notes.stream()
                .map(note -> isLoss(note) ? note.with(Remedy.NONE) : note)
                .toList();
    }

    /**
     * Refuses unless nothing has expired, or the user lets the expired rows go.
     *
     * @param mayLoseTtl whether the table could be restored without its TTLs under this name
     * @return what the user is to be told; empty if nothing has expired
     */
    public static String requireUnexpired(TableName name, Expiry expiry, RestoreOptions options, boolean mayLoseTtl) {
        if (expiry.isNone()) {
            return "";
        }
        if (!options.dropsExpiredRows()) {
            String how = mayLoseTtl ? "without its TTLs" : "under another name and without its TTLs";
            String advice = "To keep them, restore the table " + how + ". Or let the TTL remove them.";
            throw new Refusal(
                    "The TTL of " + name + " would remove " + expiry.inWords() + ", because they have expired.",
                    Remedy.of(advice, mayLoseTtl ? Action.WITHOUT_TTL : Action.OTHER_NAME, Action.DROP_EXPIRED));
        }
        return "The TTL of " + name + " removes " + expiry.inWords() + ", because they have expired.";
    }

    public static String ofAppendingByKey(TableName name) {
        return name
                + " merges rows that have the same key. An appended row may replace a newer row, be added to it, or be ignored.";
    }

    private static boolean isLoss(Note note) {
        return note.level() == Note.Level.RISK && note.remedy().advice().endsWith(ACCEPT.advice());
    }
}
