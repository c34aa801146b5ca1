package dev.steward.cli;

import dev.steward.diagnostics.Diagnostics;
import picocli.CommandLine.Command;

@Command(
        name = "diagnostics",
        description = "Print the versions and the end of the log, for a bug report. The output holds no secrets.")
record DiagnosticsCommand(Invocation invocation, Output output) implements Runnable {

    @Override
    public void run() {
        String text = Diagnostics.of(invocation.workbench().log(), null);
        output.result(() -> JsonObject.of("text", text), () -> text);
    }
}
