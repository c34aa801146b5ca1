package dev.steward.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = CompletionCommand.NAME,
        description = "Print the script that completes commands and options in Bash and Zsh.")
final class CompletionCommand implements Runnable {
    static final String NAME = "completion";

    @Spec
    CommandSpec spec;

    private final Output output;

    CompletionCommand(Output output) {
        this.output = output;
    }

    @Override
    public void run() {
        output.document(AutoComplete.bash("steward", spec.root().commandLine()));
    }
}
