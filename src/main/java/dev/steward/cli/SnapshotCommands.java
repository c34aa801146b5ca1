package dev.steward.cli;

import dev.steward.failure.Failure;
import dev.steward.meltano.history.SnapshotDeletion;
import dev.steward.meltano.history.Snapshots;
import dev.steward.meltano.history.StateFile;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "snapshot", description = "Save all states on this machine, and put them back.")
record SnapshotCommands(Invocation invocation, Output output) {

    @Command(name = "create", description = "Take a snapshot of all states.")
    void create(
            @Option(
                            names = "--name",
                            paramLabel = "N",
                            defaultValue = "",
                            description = "The snapshot's name. Default: the time in UTC.")
                    String name) {
        if (invocation.isDryRun()) {
            int states = invocation.connection().states(invocation.job()).list().size();
            output.result(
                    () -> JsonObject.of("states", states), () -> "Would save " + Amounts.count(states, "state") + ".");
            return;
        }
        StateFile snapshot = snapshots().take(name, invocation.session(), invocation.tables(), invocation.job());
        output.result(
                () -> json(snapshot),
                () -> "Saved " + Amounts.count(snapshot.header().rows(), "state") + " as snapshot "
                        + Snapshots.nameOf(snapshot) + ".");
    }

    @Command(name = "list", description = "List snapshots, newest first.")
    void list() {
        Snapshots.Listing all = snapshots().list();
        var table = new TextTable<>(all.readable(), "No snapshots.")
                .left("NAME", Snapshots::nameOf)
                .left("TAKEN", snapshot -> snapshot.header().keptAt())
                .left("SERVER", snapshot -> snapshot.header().address())
                .left("TABLE", snapshot -> snapshot.header().tables().states())
                .right("STATES", snapshot -> snapshot.header().rows());
        output.list(table, SnapshotCommands::json);
        all.failure().ifPresent(Failure::raise);
    }

    @Command(name = "restore", description = "Put a snapshot's states back. States that are not in the snapshot stay.")
    void restore(
            @Parameters(paramLabel = "NAME", description = "The snapshot.") String name,
            @Parameters(paramLabel = "ID", arity = "0..*", description = "The state IDs to put back. Default: all.")
                    @Nullable
                    List<String> ids) {
        StateFile snapshot = snapshots().open(name);
        invocation.carryOut(invocation.edits().restore(snapshot, ids == null ? Set.of() : Set.copyOf(ids)));
    }

    @Command(name = "delete", description = "Delete snapshots from this machine.")
    void delete(@Parameters(paramLabel = "NAME", arity = "1..*", description = "The snapshots.") List<String> names) {
        SnapshotDeletion deletion = snapshots().deletionOf(names);
        boolean applied = !invocation.isDryRun();
        String listed = String.join(", ", deletion.names());
        if (applied) {
            invocation.refuseIfReadOnly("delete snapshots");
            output.warn(deletion.warning());
            output.confirm(
                    deletion.title() + (deletion.names().size() == 1 ? "" : " (" + listed + ")") + "?",
                    invocation.job());
            deletion.apply(invocation.journal(), invocation.job());
        }
        output.result(
                () -> JsonObject.of("applied", applied).put("snapshots", deletion.names()),
                () -> (applied ? "Deleted " : "Would delete ")
                        + Amounts.count(deletion.names().size(), "snapshot") + ": " + listed + ".");
    }

    private Snapshots snapshots() {
        return invocation.workbench().history().snapshots();
    }

    private static JsonObject json(StateFile snapshot) {
        return JsonObject.of("name", Snapshots.nameOf(snapshot))
                .put("taken_at", snapshot.header().keptAt())
                .put("address", snapshot.header().address())
                .put("states", snapshot.header().rows());
    }
}
