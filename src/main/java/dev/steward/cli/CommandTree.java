package dev.steward.cli;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Builds only the commands that the arguments name, because reading the annotations of all would slow every short run down. */
record CommandTree(Invocation invocation, Output output, List<String> arguments) {
    void growOn(CommandLine root) {
        var commands = new LinkedHashMap<String, Supplier<Object>>();
        commands.put("connection", () -> group(new ConnectionCommands(invocation, output)));
        commands.put("state", this::state);
        commands.put("locks", () -> group(new LockCommands(invocation, output)));
        commands.put("backup", this::backup);
        commands.put("schedule", this::schedule);
        commands.put("repository", () -> group(new RepositoryCommands(invocation, output)));
        commands.put("restore", () -> new RestoreCommand(invocation, output));
        commands.put("rows", () -> group(new RowCommands(invocation, output)));
        commands.put("server-side", () -> group(new ServerSideCommands(invocation, output)));
        commands.put("undrop", () -> new UndropCommand(invocation, output));
        commands.put("activity", () -> new ActivityCommand(invocation, output));
        commands.put("coverage", () -> new CoverageCommand(invocation, output));
        commands.put("aside", () -> group(new AsideCommands(invocation, output)));
        commands.put("recover", () -> new RecoverCommand(invocation));
        commands.put("ingest", this::ingest);
        commands.put("journal", () -> new JournalCommand(invocation, output));
        commands.put("undo", () -> new UndoCommand(invocation));
        commands.put("sandbox", () -> group(new SandboxCommands(invocation, output)));
        commands.put("diagnostics", () -> new DiagnosticsCommand(invocation, output));
        commands.put(CompletionCommand.NAME, () -> new CompletionCommand(output));
        commands.forEach((name, command) -> {
            if (isWanted(name)) {
                root.addSubcommand(command.get());
            }
        });
    }

    private CommandLine state() {
        var further = new ArrayList<Object>(new HistoryCommands(invocation, output).commands());
        further.add(new SnapshotCommands(invocation, output));
        return group(new StateCommands(invocation, output), further);
    }

    private CommandLine backup() {
        var further = new ArrayList<>(new BackupWriteCommands(invocation, output).commands());
        further.addAll(new BackupRowCommands(invocation, output).commands());
        return group(new BackupCommands(invocation, output), further);
    }

    private CommandLine schedule() {
        return group(new ScheduleCommands(invocation, output), List.of(new ScheduleAddCommand(invocation, output)));
    }

    private CommandLine ingest() {
        return group(new IngestCommands(invocation, output), new AccountCommands(invocation, output).commands());
    }

    private CommandLine group(Object owner) {
        return group(owner, List.of());
    }

    /**
     * A group's subcommands are its own command methods, and the further commands. If the arguments name none of them, all are added, so that the error can list them.
     */
    private CommandLine group(Object owner, List<?> further) {
        var byName = new TreeMap<String, Object>();
        for (Method method : CommandLine.getCommandMethods(owner.getClass(), null)) {
            byName.put(method.getAnnotation(Command.class).name(), method);
        }
        for (Object command : further) {
            byName.put(command.getClass().getAnnotation(Command.class).name(), command);
        }
        boolean namesNone = Collections.disjoint(arguments, byName.keySet());
        var group = new CommandLine(owner);
        byName.forEach((name, command) -> {
            if (namesNone || isWanted(name)) {
                group.addSubcommand(new CommandLine(command));
            }
        });
        return group;
    }

    private boolean isWanted(String name) {
        return !Collections.disjoint(arguments, List.of(name, "--help", "-h", CompletionCommand.NAME));
    }
}
