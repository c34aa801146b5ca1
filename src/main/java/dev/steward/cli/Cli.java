package dev.steward.cli;

import dev.steward.failure.BadInput;
import dev.steward.failure.Bug;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.workbench.Workbench;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Runs one command line, and turns its end into a message and an exit code. */
public final class Cli {
    private static final int FAILED = 1;
    private static final int WRONG_USAGE = 2;
    private static final int REFUSED = 3;

    private final Options options;
    private final Output output;
    private final Invocation invocation;
    private final Terminal terminal;
    private final WindowOpener window;

    public Cli(Workbench workbench, Map<String, String> environment, Terminal terminal, WindowOpener window) {
        this.options = new Options(environment);
        this.output = new Output(terminal, options);
        this.invocation = new Invocation(workbench, options, output);
        this.terminal = terminal;
        this.window = window;
    }

    public int run(String... arguments) {
        try (output;
                invocation) {
            return commandLine(List.of(arguments)).execute(arguments);
        }
    }

    /** For a signal, from any thread. {@link #run} returns once the command has cleaned up. */
    public void cancel() {
        invocation.job().cancel();
    }

    /** Reading every command's annotations is felt in a short run, so only those that are named are built. */
    CommandLine commandLine(List<String> arguments) {
        var commands = new LinkedHashMap<String, Supplier<Object>>();
        commands.put("connection", () -> new ConnectionCommands(invocation, output));
        commands.put("state", this::stateCommands);
        commands.put("locks", () -> new LockCommands(invocation, output));
        commands.put("backup", () -> new BackupCommands(invocation, output));
        commands.put("repository", () -> new RepositoryCommands(invocation, output));
        commands.put("restore", () -> new RestoreCommand(invocation));
        commands.put("server-side", () -> new ServerSideCommands(invocation, output));
        commands.put("undrop", () -> new UndropCommand(invocation, output));
        commands.put("aside", () -> new AsideCommands(invocation, output));
        commands.put("recover", () -> new RecoverCommand(invocation));
        commands.put("ingest", () -> new IngestCommands(invocation, output));
        commands.put("journal", () -> new JournalCommand(invocation, output));
        commands.put("undo", () -> new UndoCommand(invocation));
        commands.put("sandbox", () -> new SandboxCommands(invocation, output));
        commands.put("diagnostics", () -> new DiagnosticsCommand(invocation, output));
        commands.put(CompletionCommand.NAME, () -> new CompletionCommand(output));
        if (!Collections.disjoint(commands.keySet(), arguments) && !arguments.contains(CompletionCommand.NAME)) {
            commands.keySet().retainAll(arguments);
        }
        var root = new CommandLine(new StewardCommand(invocation, options, window));
        commands.values().forEach(command -> root.addSubcommand(command.get()));
        Examples.addTo(root);
        return root
                // A state ID may begin with @.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setParameterExceptionHandler((error, given) -> report(wrongUsage(error)))
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    Failure failure = Failure.from(error);
                    invocation
                            .workbench()
                            .log()
                            .failure(command.getCommandSpec().qualifiedName(), failure);
                    return report(failure);
                });
    }

    private CommandLine stateCommands() {
        return new CommandLine(new StateCommands(invocation, output))
                .addSubcommand(new SnapshotCommands(invocation, output));
    }

    private static BadInput wrongUsage(ParameterException error) {
        // The message repeats the arguments, and a misplaced URI may hold a password.
        String problem = String.valueOf(error.getMessage()).replaceAll("://.*@", "://…@");
        return new BadInput(
                problem, "See " + error.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
    }

    private int report(Failure failure) {
        output.tell(
                failure instanceof Cancelled
                        ? failure.problem()
                        : (failure instanceof Refusal ? "Refused: " : "Error: ") + failure.problem());
        if (!failure.remedy().isEmpty()) {
            output.tell(failure.remedy());
        }
        if (failure instanceof Bug && !options.verbose) {
            output.tell("Add --verbose to see them.");
        } else if (!failure.detail().isEmpty()) {
            output.tell("Details: " + failure.detail());
        }
        return failure instanceof BadInput ? WRONG_USAGE : failure instanceof Refusal ? REFUSED : FAILED;
    }
}
