package dev.steward.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "undo", description = "Take back a change. Repeated, it goes further back.")
final class UndoCommand implements Runnable {
    @Parameters(paramLabel = "ENTRY", arity = "0..1", description = "Default: the latest change on this server.")
    @Nullable
    String entry;

    @Option(names = "--force", description = "Even if its target has been written to since.")
    boolean force;

    private final Invocation invocation;

    UndoCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        invocation.carryOut(invocation
                .workbench()
                .undo()
                .plan(entry, force, invocation.connection().server(), invocation.job()));
    }
}
