package dev.steward.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "undo", description = "Undo a change. Run it again to undo the change before.")
final class UndoCommand implements Runnable {
    @Parameters(
            paramLabel = "ENTRY",
            arity = "0..1",
            description = "The journal entry. Default: the latest change on this server.")
    @Nullable
    String entry;

    @Option(names = "--force", description = "Undo even if the table or state was written to after the change.")
    boolean force;

    private final Invocation invocation;

    UndoCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        invocation.carryOut(invocation.workbench().undo().plan(entry, force, invocation.server(), invocation.job()));
    }
}
