package dev.steward.cli;

import static java.util.stream.Collectors.joining;

import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.failure.Action;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.meltano.edit.MovedStream;
import dev.steward.restore.pipeline.PipelineGaps;
import dev.steward.serverside.BackupAddress;
import dev.steward.serverside.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Prints what the pipelines need after their tables have got rows from a backup. */
final class PipelineText {
    private PipelineText() {}

    /** The repository and the backup are given as the user would type them. */
    static void tell(PipelineGaps gaps, String repository, String backup, Output output) {
        PipelineGaps.Rewindable rewindable = gaps.rewindable();
        for (Note note : gaps.notes()) {
            output.tell(
                    rewindable != null && note.remedy().actions().contains(Action.REWIND_STATE)
                            ? note.with(commandsFor(rewindable, repository, backup))
                            : note);
        }
    }

    /** After the server's own RESTORE. A rewind is offered only where Steward has found the backup in a repository. */
    static void tell(PipelineGaps gaps, Supplier<Location> place, Invocation invocation, Output output) {
        Optional<BackupAddress> address =
                Optional.ofNullable(gaps.rewindable()).map(any -> BackupAddress.of(place.get(), invocation.session()));
        SavedRepositories saved = invocation.workbench().places();
        Optional<String> repository =
                address.flatMap(known -> known.knownAmong(saved)).map(RepositoryConfig::location);
        tell(gaps, repository.orElse("REPO"), address.map(BackupAddress::name).orElse("NAME"), output);
    }

    /** One command for each state that has matching streams. If none matches, the user fills in the state and the stream. */
    private static Remedy commandsFor(PipelineGaps.Rewindable rewindable, String repository, String backup) {
        String start = quoted(repository) + " " + quoted(backup) + " ";
        var commands = new ArrayList<String>();
        MovedStream.byState(rewindable.matching())
                .forEach((state, streams) -> commands.add(streams.stream()
                        .map(PipelineText::quoted)
                        .collect(joining(" --stream ", quoted(state) + " --stream ", ""))));
        if (commands.isEmpty()) {
            commands.add("ID --stream S");
        }
        List<Remedy.Choice> choices = commands.stream()
                .map(end -> new Remedy.Choice(Action.REWIND_STATE, start + end))
                .toList();
        return new Remedy("Use the same options for the connection and the repository.", choices);
    }

    /** A state ID or a stream's name can hold anything, and the user pastes the command into a shell. */
    private static String quoted(String word) {
        return word.matches("[\\w@:./+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
