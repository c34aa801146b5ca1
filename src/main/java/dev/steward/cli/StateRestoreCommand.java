package dev.steward.cli;

import static java.util.stream.Collectors.joining;

import dev.steward.failure.Action;
import dev.steward.failure.Remedy;
import dev.steward.meltano.edit.EarlierStates;
import dev.steward.meltano.edit.MovedStream;
import dev.steward.restore.pipeline.BackupStates;
import dev.steward.restore.pipeline.PipelineGaps;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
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
        EarlierStates earlier = BackupStates.require(
                named.open(invocation),
                invocation.connection().tables(),
                invocation.workbench().scratch(),
                invocation.session());
        invocation.carryOut(invocation.edits().backTo(earlier).plan(Set.copyOf(ids), streams));
    }

    /** This command, once for each state that has matching streams. If none matches, the user fills in the state and the stream. */
    static Remedy commandsFor(PipelineGaps.Rewindable rewindable, BackupArguments backup) {
        String start = quoted(backup.location) + " " + quoted(backup.name) + " ";
        Stream<String> ends = rewindable.matching().isEmpty()
                ? Stream.of("ID --stream S")
                : MovedStream.byState(rewindable.matching()).entrySet().stream()
                        .map(state -> quoted(state.getKey())
                                + state.getValue().stream()
                                        .map(stream -> " --stream " + quoted(stream))
                                        .collect(joining()));
        return new Remedy(
                "Use the same options for the connection and the repository.",
                ends.map(end -> new Remedy.Choice(Action.REWIND_STATE, start + end))
                        .toList());
    }

    /** A state ID or a stream's name can hold anything, and the user pastes the command into a shell. */
    private static String quoted(String word) {
        return word.matches("[\\w@:./+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
