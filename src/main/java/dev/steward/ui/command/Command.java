package dev.steward.ui.command;

import dev.steward.failure.Refusal;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.ui.model.Messages;
import dev.steward.workbench.Connection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of the command line. Its methods add to it, and {@link CommandWriter} makes the text. No secret may be added. */
public final class Command {
    /** A text that is too long or too private for a line, and goes through a file. */
    public record Attachment(String option, String fileName, String text) {}

    final List<String> name;
    final List<String> arguments = new ArrayList<>();
    /** Already quoted. */
    final List<String> options = new ArrayList<>();
    /** The variables that Steward must get from the shell. */
    final Set<String> exported = new TreeSet<>();
    /** The variables that stand for the values of options. */
    final Set<String> expanded = new TreeSet<>();

    @Nullable
    Connection connection;

    @Nullable
    BackupSource source;

    int sourcePlace;
    String sourceOption = "";

    @Nullable
    Command next;

    private @Nullable Attachment attachment;

    private Command(List<String> name) {
        this.name = name;
    }

    /** The name may have several words, such as "state copy". */
    public static Command of(String name, Object... arguments) {
        return new Command(List.of(name.split(" "))).arguments(List.of(arguments));
    }

    /** Runs them one after the other, and stops at the first that fails. */
    public static Command inTurn(List<Command> commands) {
        for (int at = 1; at < commands.size(); at++) {
            commands.get(at - 1).next = commands.get(at);
        }
        return commands.get(0);
    }

    /** For what the command line cannot do, or could do only with a secret in the line. */
    public static Refusal none(String why) {
        return new Refusal(Messages.of("command.none"), why);
    }

    public Command on(Connection server) {
        inOrder().forEach(each -> each.connection = server);
        return this;
    }

    /** Adds REPO, and the options that open it. */
    public Command in(BackupSource repository) {
        source = repository;
        sourcePlace = arguments.size();
        return this;
    }

    /** The same, with REPO as the value of an option. */
    public Command in(String option, BackupSource repository) {
        sourceOption = option;
        return in(repository);
    }

    /** Adds REPO and NAME. */
    public Command from(BackupSource backup) {
        return in(backup).arguments(List.of(backup.name()));
    }

    public Command arguments(Collection<?> values) {
        values.forEach(value -> arguments.add(value.toString()));
        return this;
    }

    public Command flag(String option, boolean given) {
        if (given) {
            options.add(option);
        }
        return this;
    }

    /** The window plans with every risk allowed, and has the user tick it. A command allows a risk only if the plan has one. */
    public Command ifRisky(String option, Plan plan) {
        return flag(option, plan.notes().stream().anyMatch(note -> note.level() == Note.Level.RISK));
    }

    /** Left out if the value is null or empty. */
    public Command option(String option, @Nullable Object value) {
        return value == null || value.toString().isEmpty() ? this : each(option, List.of(value));
    }

    /** Left out if it is 0. */
    public Command number(String option, long value) {
        return value == 0 ? this : option(option, value);
    }

    public Command each(String option, Collection<?> values) {
        values.stream().map(Object::toString).forEach(value -> options.add(ShellWords.option(option, value)));
        return this;
    }

    /** The shell refuses the line while this variable is empty, so a secret cannot be forgotten. */
    public Command needing(String variable, boolean needed) {
        if (needed) {
            exported.add(variable);
        }
        return this;
    }

    /** For a file of secrets, which the user must write and name in the variable. */
    public Command optionFrom(String option, String variable) {
        expanded.add(variable);
        options.add(option + " " + ShellWords.required(variable));
        return this;
    }

    public Command attaching(Attachment text) {
        attachment = text;
        return this;
    }

    /** The caller saves it, and adds its option with the file. */
    public Optional<Attachment> attachment() {
        return Optional.ofNullable(attachment);
    }

    List<Command> inOrder() {
        return Stream.iterate(this, Objects::nonNull, each -> each.next).toList();
    }
}
