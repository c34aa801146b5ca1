package dev.steward.cli;

import dev.steward.archive.Backup;
import dev.steward.meltano.edit.EarlierStates;
import dev.steward.restore.pipeline.BackupStates;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Put bookmarks back to what they were in a backup.")
final class StateRestoreCommand implements Runnable {
    @Mixin
    BackupArguments named = new BackupArguments();

    @Parameters(
            index = "2..*",
            paramLabel = "ID",
            arity = "0..*",
            description = "The state IDs. Default: all in the backup.")
    List<String> ids = new ArrayList<>();

    @Option(names = "--stream", paramLabel = "S", description = "Put back only this stream. May be repeated.")
    List<String> streams = new ArrayList<>();

    private final Invocation invocation;

    StateRestoreCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Backup backup = named.open(invocation);
        EarlierStates earlier =
                BackupStates.require(backup, invocation.tables(), invocation.scratch(), invocation.session());
        invocation.carryOut(invocation.edits().backTo(earlier).plan(Set.copyOf(ids), streams));
    }
}
