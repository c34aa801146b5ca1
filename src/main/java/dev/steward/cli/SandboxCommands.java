package dev.steward.cli;

import dev.steward.failure.Refusal;
import dev.steward.json.JsonWriter;
import dev.steward.sandbox.Sandbox;
import picocli.CommandLine.Command;

@Command(name = "sandbox", description = "Manage the embedded sample server.")
record SandboxCommands(Invocation invocation, Output output) {

    @Command(name = "backups", description = "Print the folder that holds the sample backup.")
    void backups() {
        Sandbox sandbox = invocation.workbench().sandbox();
        sandbox.open(invocation.job());
        output.result(
                () -> JsonWriter.object().put("backups", sandbox.backups().toString()), sandbox.backups()::toString);
    }

    @Command(name = "engine", description = "Print the path of the engine's library, and download it if it is missing.")
    void engine() {
        String library = invocation
                .workbench()
                .scratch()
                .library()
                .locate(invocation.job())
                .toString();
        output.result(() -> JsonWriter.object().put("engine", library), () -> library);
    }

    @Command(name = "reset", description = "Discard the sandbox's data. Backups that you made stay.")
    void reset() {
        if (invocation.options().dryRun) {
            output.result(
                    () -> JsonWriter.object().put("applied", false),
                    () -> "Would discard every database in the sandbox.");
            return;
        }
        if (invocation.options().readOnly) {
            throw new Refusal(
                    "Resetting the sandbox is a change, and --read-only was given.", "Leave --read-only out.");
        }
        output.confirm("Discard every database in the sandbox?", invocation.job());
        invocation.workbench().sandbox().reset(invocation.job());
        output.result(
                () -> JsonWriter.object().put("applied", true), () -> "The sandbox will start with fresh sample data.");
    }
}
