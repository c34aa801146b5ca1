package dev.steward.cli;

import dev.steward.sandbox.Sandbox;
import java.nio.file.Path;
import picocli.CommandLine.Command;

@Command(name = "sandbox", addMethodSubcommands = false, description = "Manage the embedded sample server.")
record SandboxCommands(Invocation invocation, Output output) {

    @Command(name = "backups", description = "Print the folder that holds the sample backup.")
    void backups() {
        Sandbox sandbox = invocation.workbench().sandbox();
        sandbox.open(invocation.job());
        output.result(() -> JsonObject.of("backups", sandbox.backups()), sandbox.backups()::toString);
    }

    @Command(name = "engine", description = "Print the path of the engine's library, and download it if it is missing.")
    void engine() {
        Path library = invocation.scratch().library().locate(invocation.job());
        output.result(() -> JsonObject.of("engine", library), library::toString);
    }

    @Command(name = "reset", description = "Discard the sandbox's data. Backups that you made stay.")
    void reset() {
        if (invocation.isDryRun()) {
            output.result(() -> JsonObject.of("applied", false), () -> "Would discard every database in the sandbox.");
            return;
        }
        invocation.refuseIfReadOnly("reset the sandbox");
        output.confirm("Discard every database in the sandbox?", invocation.job());
        invocation.workbench().sandbox().reset(invocation.job());
        output.result(() -> JsonObject.of("applied", true), () -> "The sandbox will start with fresh sample data.");
    }
}
