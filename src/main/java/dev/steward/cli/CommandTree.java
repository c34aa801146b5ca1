package dev.steward.cli;

import java.lang.reflect.Method;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Reading a command's annotations is felt in a short run, so only those that the arguments name are built. */
record CommandTree(Invocation invocation, Output output, List<String> arguments) {
    void growOn(CommandLine root) {
        var commands = new LinkedHashMap<String, Supplier<Object>>();
        commands.put("connection", () -> new ConnectionCommands(invocation, output));
        commands.put("state", this::stateCommands);
        commands.put("locks", () -> new LockCommands(invocation, output));
        commands.put("backup", () -> group(new BackupCommands(invocation, output)));
        commands.put("repository", () -> new RepositoryCommands(invocation, output));
        commands.put("restore", () -> new RestoreCommand(invocation));
        commands.put("server-side", () -> new ServerSideCommands(invocation, output));
        commands.put("undrop", () -> new UndropCommand(invocation, output));
        commands.put("aside", () -> new AsideCommands(invocation, output));
        commands.put("recover", () -> new RecoverCommand(invocation));
        commands.put("ingest", () -> group(new IngestCommands(invocation, output)));
        commands.put("journal", () -> new JournalCommand(invocation, output));
        commands.put("undo", () -> new UndoCommand(invocation));
        commands.put("sandbox", () -> new SandboxCommands(invocation, output));
        commands.put("diagnostics", () -> new DiagnosticsCommand(invocation, output));
        commands.put(CompletionCommand.NAME, () -> new CompletionCommand(output));
        commands.forEach((name, command) -> {
            if (isWanted(name)) {
                root.addSubcommand(command.get());
            }
        });
    }

    private CommandLine stateCommands() {
        CommandLine state = group(new StateCommands(invocation, output));
        return isWanted("snapshot") || namesNoneOf(StateCommands.class)
                ? state.addSubcommand(new SnapshotCommands(invocation, output))
                : state;
    }

    /** For a class that tells picocli not to add its methods. With none named, all are added for the error to list. */
    private CommandLine group(Object commands) {
        var group = new CommandLine(commands);
        boolean all = namesNoneOf(commands.getClass());
        CommandLine.getCommandMethods(commands.getClass(), null).stream()
                .filter(method -> all || isWanted(nameOf(method)))
                .forEach(method -> group.addSubcommand(new CommandLine(method)));
        return group;
    }

    private boolean namesNoneOf(Class<?> commands) {
        return CommandLine.getCommandMethods(commands, null).stream()
                .map(CommandTree::nameOf)
                .noneMatch(arguments::contains);
    }

    private boolean isWanted(String name) {
        return !Collections.disjoint(arguments, List.of(name, "--help", "-h", CompletionCommand.NAME));
    }

    private static String nameOf(Method command) {
        return command.getAnnotation(Command.class).name();
    }
}
