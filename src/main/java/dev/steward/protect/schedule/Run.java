package dev.steward.protect.schedule;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.backup.BackupResult;
import dev.steward.json.JsonWriter;
import dev.steward.text.LowerCaseWord;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One run of a schedule, as its history stores it.
 *
 * @param id called {@code name} in the file
 * @param endedAt null while it runs, and if it was killed
 * @param manual whether a person started it, and not the timetable
 * @param stage how far it came
 * @param backup the backup that it made or left unfinished; otherwise empty
 * @param bytes the size of that backup
 * @param message what it did, or why it failed */
public record Run(
        @JsonProperty("name") String id,
        Instant startedAt,
        @JsonSetter(nulls = Nulls.SET) @Nullable Instant endedAt,
        boolean manual,
        Outcome outcome,
        Stage stage,
        String backup,
        long bytes,
        long rows,
        boolean rehearsed,
        String message,
        List<String> warnings) {

    public enum Outcome implements LowerCaseWord {
        RUNNING,
        SUCCEEDED,
        FAILED,
        CANCELLED,
        /** Its process ended without recording an end. */
        KILLED;

        @JsonValue
        @Override
        public String word() {
            return LowerCaseWord.super.word();
        }
    }

    public enum Stage implements LowerCaseWord {
        CONNECT("connecting"),
        BACKUP("backing up"),
        VERIFY("verifying"),
        REHEARSE("rehearsing"),
        PRUNE("pruning"),
        WEBHOOK("telling the webhook");

        private final String activity;

        Stage(String activity) {
            this.activity = activity;
        }

        @JsonValue
        @Override
        public String word() {
            return LowerCaseWord.super.word();
        }
    }

    static Run begunAt(Instant now, boolean manual) {
        String id = UUID.randomUUID().toString();
        return new Run(id, now, null, manual, Outcome.RUNNING, Stage.CONNECT, "", 0, 0, false, "", List.of())
                .at(Stage.CONNECT);
    }

    @JsonIgnore
    public boolean isOk() {
        return outcome == Outcome.SUCCEEDED;
    }

    /** Empty while it runs, and if it was killed. */
    public Optional<Duration> took() {
        return Optional.ofNullable(endedAt).map(end -> Duration.between(startedAt, end));
    }

    /** What the command line prints and a webhook gets. */
    public ObjectNode summary() {
        Instant end = endedAt == null ? null : endedAt.truncatedTo(ChronoUnit.SECONDS);
        return JsonWriter.object()
                .put("started_at", startedAt.truncatedTo(ChronoUnit.SECONDS).toString())
                .put("ended_at", Objects.toString(end, null))
                .put("ok", isOk())
                .put("outcome", outcome.word())
                .put("manual", manual)
                .put("backup", backup.isEmpty() ? null : backup)
                .put("bytes", bytes)
                .put("rows", rows)
                .put("rehearsed", rehearsed)
                .put("message", message)
                .set("warnings", JsonWriter.strings(warnings));
    }

    /** A run that a person started and then cancelled says nothing about the schedule. */
    boolean counts() {
        return !(manual && outcome == Outcome.CANCELLED);
    }

    Run at(Stage next) {
        String words = "The run is " + next.activity + ".";
        return new Run(id, startedAt, endedAt, manual, outcome, next, backup, bytes, rows, rehearsed, words, warnings);
    }

    Run writing(String name) {
        return new Run(id, startedAt, endedAt, manual, outcome, stage, name, bytes, rows, rehearsed, message, warnings);
    }

    Run having(BackupResult made) {

        return new Run(
                id,
                startedAt,
                endedAt,
                manual,
                outcome,
                stage,
                backup,
                made.info().bytes(),
                made.rows(),
                rehearsed,
                message,
                made.warnings());
    }

    Run withRehearsal() {
        return new Run(id, startedAt, endedAt, manual, outcome, stage, backup, bytes, rows, true, message, warnings);
    }

    Run ended(@Nullable Instant end, Outcome how, String words) {
        return new Run(id, startedAt, end, manual, how, stage, backup, bytes, rows, rehearsed, words, warnings);
    }

    Run killed() {
        return ended(
                null,
                Outcome.KILLED,
                "The run ended without a result while it was " + stage.activity
                        + ". Its process was killed, or the machine was turned off.");
    }
}
