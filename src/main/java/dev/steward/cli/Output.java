package dev.steward.cli;

import static java.util.stream.Collectors.joining;

import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Blocking;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.journal.Note;
import dev.steward.json.JsonWriter;
import dev.steward.profile.Secret;
import dev.steward.sql.Secrets;
import dev.steward.text.Utf8;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Results go to standard output; progress, messages and questions to standard error. */
final class Output implements AutoCloseable {
    private final Terminal terminal;
    private final Options options;
    private final ProgressLine progress;
    private boolean warnedOfMasks;
    private boolean asking;

    Output(Terminal terminal, Options options) {
        this.terminal = terminal;
        this.options = options;
        this.progress = new ProgressLine(terminal);
    }

    /** Work on another thread shows no progress during a question, because the bar would erase the question. */
    synchronized void show(Progress latest) {
        if (!asking) {
            progress.update(latest);
        }
    }

    /** Prints the form that was asked for; the other is never built. */
    void result(Supplier<?> json, Supplier<String> text) {
        document(options.json ? JsonWriter.indented(JsonObject.nodeOf(json.get())) : text.get());
    }

    void sql(String statements) {
        String shown = guarded(statements);
        result(() -> JsonObject.of("sql", shown), () -> shown);
    }

    /** Hides what may be a credential, unless the user asked to see it. */
    String guarded(String sql) {
        String shown = options.reveal ? sql : Secrets.masked(sql);
        if (!warnedOfMasks && !shown.equals(sql)) {
            warnedOfMasks = true;
            warn("What may be a password or a key is printed as [HIDDEN]. --reveal prints it.");
        }
        return shown;
    }

    /** Prints a result that is the same with and without --json. */
    void document(String result) {
        progress.clear();
        if (!result.isEmpty()) {
            terminal.out().println(harmless(result));
        }
        requireWritten();
    }

    /** Prints a list without ever holding all its text, which can be larger than the heap. */
    <T> void list(TextTable<T> table, Function<T, ?> json) {
        if (table.rows().isEmpty()) {
            result(table::rows, table::text);
            return;
        }
        progress.clear();
        if (options.json) {
            JsonWriter.indented(table.rows(), json.andThen(JsonObject::nodeOf), terminal.out());
        } else {
            // A table's cells are harmless already.
            table.writeTo(terminal.out()::print);
        }
        terminal.out().println();
        requireWritten();
    }

    private void requireWritten() {
        if (terminal.out().checkError()) {
            throw new Failure(
                    "The result could not be written to standard output.",
                    "Check the disk or the pipe that it goes to.");
        }
    }

    void tell(String message) {
        progress.clear();
        terminal.err().println(harmless(message));
        terminal.err().flush();
    }

    /** Prints a note with its choices. */
    void tell(Note note) {
        tell(RemedyText.labelledLinesOf(note).collect(joining("\n")));
    }

    void warn(String message) {
        tell("Warning: " + message);
    }

    /** Returns if the user agrees, now or through {@code --yes}. */
    void confirm(String question, Job job) {
        confirm(question + " [y/N] ", answer -> answer.matches("(?i)y|yes"), job);
    }

    void confirm(String question, Predicate<String> agrees, Job job) {
        if (options.yes) {
            return;
        }
        if (!terminal.interactive()) {
            throw new Refusal(
                    "There is no terminal to ask on, so nothing was changed.",
                    "Add --yes to go ahead, or --dry-run to see the plan only.");
        }
        if (!agrees.test(ask(question, job))) {
            throw new Refusal("You did not confirm, so nothing was changed.", "");
        }
    }

    boolean canAsk() {
        return terminal.interactive();
    }

    String ask(String question, Job job) {
        return answerTo(question, () -> terminal.in().lines().findFirst().orElse(""), job)
                .strip();
    }

    Secret askSecret(String question, Job job) {
        return new Secret(answerTo(question, terminal.hiddenLine(), job));
    }

    private String answerTo(String question, Supplier<String> line, Job job) {
        setAsking(true);
        try {
            progress.clear();
            terminal.err().print(harmless(question));
            terminal.err().flush();
            // Read on another thread, so that Ctrl+C ends the wait.
            return Blocking.call(job, line);
        } finally {
            setAsking(false);
        }
    }

    private synchronized void setAsking(boolean now) {
        asking = now;
    }

    @Override
    public void close() {
        progress.close();
        terminal.out().flush();
    }

    /** Names come from servers and backups, so their control characters must not reach the terminal. DEL is harmless, and JSON leaves it unescaped. */
    private static String harmless(String text) {
        return Utf8.escaped(text, "\n\t\177");
    }
}
