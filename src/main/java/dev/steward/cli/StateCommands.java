package dev.steward.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.archive.Backup;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.journal.Plan;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.IdFilter;
import dev.steward.meltano.TableCreation;
import dev.steward.meltano.edit.EarlierStates;
import dev.steward.meltano.edit.StateEdits;
import dev.steward.meltano.edit.StateInput;
import dev.steward.meltano.exchange.StateExport;
import dev.steward.meltano.exchange.StateImport;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.StateFlag;
import dev.steward.meltano.state.StateSummary;
import dev.steward.meltano.state.States;
import dev.steward.meltano.state.StoredState;
import dev.steward.restore.pipeline.BackupStates;
import dev.steward.text.Amounts;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "state", addMethodSubcommands = false, description = "Read and change Meltano's pipeline state.")
record StateCommands(Invocation invocation, Output output) {
    static final String ID_HELP = "The state ID.";
    private static final String GLOB_HELP = "Only IDs that match; * and ? are wildcards.";

    @Command(name = "list", description = "List state IDs.")
    void list(
            @Parameters(paramLabel = "GLOB", arity = "0..1", defaultValue = "*", description = GLOB_HELP) String glob,
            @Option(names = "--check", description = "Read each state, and flag what is wrong with it.") boolean check,
            @Option(
                            names = "--quiet-days",
                            paramLabel = "N",
                            defaultValue = "" + StateFlag.USUAL_QUIET_DAYS,
                            description = "With --check: flag a state as stalled after N days without a write.")
                    int quietDays) {
        Predicate<String> wanted = IdFilter.glob(glob);
        List<StateSummary> states = states().list().stream()
                .filter(state -> wanted.test(state.stateId()))
                .toList();
        var table = new TextTable<>(states, "No states.")
                .left("STATE ID", StateSummary::stateId)
                .left("LAST WRITE", StateSummary::updatedAt)
                .right("SIZE", state -> Amounts.bytes(state.bytes()));
        if (check) {
            Function<StateSummary, List<String>> flags = flagging(quietDays);
            table.left("FLAGS", state -> String.join(", ", flags.apply(state)));
            output.list(table, state -> json(state).put("flags", flags.apply(state)));
        } else {
            output.list(table, StateCommands::json);
        }
    }

    @Command(name = "get", description = "Print the state that a run would start from, as JSON.")
    void get(
            @Parameters(paramLabel = "ID", description = ID_HELP) String stateId,
            @Option(
                            names = "--tap",
                            description = "Print only what the tap receives, without the singer_state wrapper.")
                    boolean tap) {
        StoredState row = states().get(stateId);
        try {
            invocation.workbench().history().keepOpened(invocation.connection().stateSource(), row);
        } catch (FileFailure failure) {
            output.warn("This version was not kept in the history. " + failure.problem());
        }
        ObjectNode effective = row.state().effective();
        output.document(JsonWriter.indented(tap ? State.forTap(effective) : effective));
    }

    @Command(name = "export", description = "Print states as JSON that Steward's and Meltano's import commands accept.")
    void export(
            @Parameters(paramLabel = "GLOB", arity = "0..1", defaultValue = "*", description = GLOB_HELP) String glob) {
        StateExport export = StateExport.of(states().readMatching(IdFilter.glob(glob)));
        output.document(export.json());
        export.requireComplete();
    }

    @Command(name = "import", description = "Import an export, a folder of state.json files, or one state.")
    void importStates(
            @Parameters(paramLabel = "FILE", description = "A file or a folder.") Path source,
            @Option(
                            names = "--id",
                            paramLabel = "ID",
                            description = "The state ID, for a file that holds one state and no ID.")
                    @Nullable
                    String id,
            @Option(names = "--matching", paramLabel = "GLOB", defaultValue = "*", description = GLOB_HELP)
                    String glob) {
        StateImport read = StateImport.read(source, invocation.job());
        Predicate<String> wanted = IdFilter.glob(glob);
        List<State> states = read.under(id).stream()
                .filter(state -> wanted.test(state.stateId()))
                .toList();
        if (states.isEmpty() && !read.states().isEmpty()) {
            throw new Failure("No state in " + source + " matches " + glob + ".", "IDs are case-sensitive.");
        }
        invocation.carryOut(invocation.edits().importStates(read, states));
    }

    @Command(name = "set", description = "Replace a state.")
    void set(
            @Parameters(paramLabel = "ID", description = ID_HELP) String stateId,
            @Option(
                            names = "--file",
                            paramLabel = "F",
                            required = true,
                            description = "A JSON file with {\"singer_state\": ...}.")
                    Path file) {
        ObjectNode input = StateInput.read(file);
        invocation.carryOut(invocation.edits().set(stateId, input));
    }

    @Command(name = "merge", description = "Merge a file, another state, or some of its streams into a state.")
    void merge(
            @Parameters(paramLabel = "ID", description = ID_HELP) String stateId,
            @Option(names = "--file", paramLabel = "F", description = "A JSON file with {\"singer_state\": ...}.")
                    @Nullable
                    Path file,
            @Option(names = "--from", paramLabel = "ID", description = "The state to merge from.") @Nullable
                    String from,
            @Option(
                            names = "--stream",
                            paramLabel = "S",
                            description = "With --from: only this stream. May be repeated.")
                    @Nullable
                    List<String> streams) {
        if (file != null && from == null && streams == null) {
            ObjectNode input = StateInput.read(file);
            invocation.carryOut(invocation.edits().merge(stateId, input));
        } else if (file == null && from != null) {
            StateEdits edits = invocation.edits();
            Plan plan = streams == null
                    ? edits.mergeFrom(from, stateId)
                    : edits.streams().merge(from, stateId, streams);
            invocation.carryOut(plan);
        } else {
            throw new BadInput("Give either --file, or --from with any --stream.", "See steward state merge --help.");
        }
    }

    @Command(name = "copy", description = "Copy a state to another ID.")
    void copy(
            @Parameters(paramLabel = "A", description = "The source state ID.") String from,
            @Parameters(paramLabel = "B", description = "The target state ID.") String to) {
        invocation.carryOut(invocation.edits().copy(from, to));
    }

    @Command(name = "move", description = "Give a state another ID.")
    void move(
            @Parameters(paramLabel = "A", description = "The source state ID.") String from,
            @Parameters(paramLabel = "B", description = "The target state ID.") String to) {
        invocation.carryOut(invocation.edits().move(from, to));
    }

    @Command(name = "clear", description = "Delete states.")
    void clear(
            @Parameters(paramLabel = "ID", arity = "0..*", description = "State IDs, taken literally.") @Nullable
                    List<String> ids,
            @Option(names = "--matching", paramLabel = "GLOB", description = "Delete every state whose ID matches.")
                    @Nullable
                    String glob) {
        if (ids != null && glob == null) {
            invocation.carryOut(invocation.edits().clear(Set.copyOf(ids)));
        } else if (ids == null && glob != null) {
            invocation.carryOut(invocation.edits().clearMatching(glob));
        } else {
            throw new BadInput("Give either state IDs or --matching.", "See steward state clear --help.");
        }
    }

    @Command(name = "reset-stream", description = "Remove a stream's bookmark, so that it is loaded from the start.")
    void resetStream(
            @Parameters(paramLabel = "ID", description = ID_HELP) String stateId,
            @Parameters(paramLabel = "STREAM", arity = "1..*", description = "The stream's name under bookmarks.")
                    List<String> streams) {
        invocation.carryOut(invocation.edits().streams().reset(stateId, streams));
    }

    @Command(name = "rewind-stream", description = "Move a stream's bookmark back.")
    void rewindStream(
            @Parameters(paramLabel = "ID", description = ID_HELP) String stateId,
            @Parameters(paramLabel = "STREAM", description = "The stream's name under bookmarks.") String stream,
            @Parameters(paramLabel = "VALUE", description = "The new position.") String value,
            @Option(
                            names = "--key",
                            paramLabel = "K",
                            defaultValue = "",
                            description =
                                    "The bookmark's key to change. Default: the key that most likely holds the position.")
                    String key) {
        invocation.carryOut(invocation.edits().streams().rewind(stateId, stream, key, value));
    }

    @Command(name = "restore", description = "Put bookmarks back to what they were in a backup.")
    void restore(
            @Mixin BackupArguments named,
            @Parameters(
                            index = "2..*",
                            paramLabel = "ID",
                            arity = "0..*",
                            description = "The state IDs. Default: all in the backup.")
                    @Nullable
                    List<String> ids,
            @Option(names = "--stream", paramLabel = "S", description = "Put back only this stream. May be repeated.")
                    @Nullable
                    List<String> streams) {
        Backup backup = named.open(invocation);
        EarlierStates earlier =
                BackupStates.require(backup, invocation.tables(), invocation.scratch(), invocation.session());
        Set<String> chosen = ids == null ? Set.of() : Set.copyOf(ids);
        invocation.carryOut(invocation.edits().backTo(earlier).plan(chosen, streams == null ? List.of() : streams));
    }

    @Command(name = "create-tables", description = "Create Meltano's two tables, as Meltano would.")
    void createTables() {
        invocation.carryOut(TableCreation.plan(invocation.server(), invocation.tables(), invocation.job()));
    }

    private Function<StateSummary, List<String>> flagging(int quietDays) {
        Map<String, StateFlag> faults = states().faults();
        Instant now = invocation.session().now();
        return state -> StateFlag.of(state, faults.get(state.stateId()), now, quietDays).stream()
                .map(StateFlag::word)
                .toList();
    }

    private States states() {
        return invocation.connection().states(invocation.job());
    }

    private static JsonObject json(StateSummary state) {
        return JsonObject.of("state_id", state.stateId())
                .put("updated_at", state.updatedAt())
                .put("bytes", state.bytes());
    }
}
