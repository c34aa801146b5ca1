package dev.steward.cli;

import dev.steward.failure.BadInput;
import dev.steward.failure.Bug;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.workbench.Workbench;
import java.util.List;
import java.util.Map;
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
            // Reading the options' annotations would keep the window waiting.
            return arguments.length == 0
                    ? openWindow()
                    : commandLine(List.of(arguments)).execute(arguments);
        } catch (OutOfMemoryError error) {
            return report(Failure.from(error));
        }
    }

    /** For a signal, from any thread. {@link #run} returns once the command has cleaned up. */
    public void cancel() {
        invocation.job().cancel();
    }

    CommandLine commandLine(List<String> arguments) {
        options.arguments = arguments;
        var root = new CommandLine(new StewardCommand(invocation, options, window));
        options.addTo(root.getCommandSpec());
        new CommandTree(invocation, output, arguments).growOn(root);
        Examples.addTo(root);
        return root
                // A state ID may begin with @.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setParameterExceptionHandler((error, given) -> report(wrongUsage(error)))
                .setExecutionExceptionHandler((error, command, parsed) ->
                        logAndReport(command.getCommandSpec().qualifiedName(), error));
    }

    private int openWindow() {
        try {
            new StewardCommand(invocation, options, window).run();
            return 0;
        } catch (RuntimeException error) {
            return logAndReport("steward", error);
        }
    }

    private int logAndReport(String command, Exception error) {
        Failure failure = Failure.from(error);
        invocation.workbench().log().failure(command, failure);
        return report(failure);
    }

    private static BadInput wrongUsage(ParameterException error) {
        // The message repeats the arguments, and a misplaced URI may hold a password.
        String problem = String.valueOf(error.getMessage()).replaceAll("://.*@", "://…@");
        return new BadInput(
                problem, "See " + error.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
    }

    private int report(Failure failure) {
        String kind = failure instanceof Refusal ? "Refused: " : failure instanceof Cancelled ? "" : "Error: ";
        output.tell(kind + failure.problem());
        if (!failure.remedy().advice().isEmpty()) {
            output.tell(failure.remedy().advice());
        }
        RemedyText.choices(failure.remedy()).forEach(output::tell);
        if (failure instanceof Bug && !options.verbose) {
            output.tell("Add --verbose to see the details.");
        } else if (!failure.detail().isEmpty()) {
            output.tell("Details: " + failure.detail());
        }
        return failure instanceof BadInput ? WRONG_USAGE : failure instanceof Refusal ? REFUSED : FAILED;
    }
}
