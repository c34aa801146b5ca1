package dev.steward.meltano;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.app.Wiring;
import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.meltano.edit.StateEdits;
import dev.steward.meltano.edit.StateInput;
import dev.steward.meltano.lock.Lock;
import dev.steward.meltano.lock.Locks;
import dev.steward.meltano.state.State;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Workbench;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Meltano's tables on a real server, and a Steward with a home of its own. Tests overlap, as each write waits a second for its lock. */
@Execution(ExecutionMode.CONCURRENT)
abstract class EditCase {
    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    @TempDir
    Path home;

    StateTables tables;
    Workbench workbench;
    Connection connection;

    @BeforeEach
    void connect() {
        tables = scratch.meltano();
        workbench = Wiring.workbench(TestServers.environment(home), Clock.systemUTC());
        use(scratch.server());
    }

    void use(Server server) {
        connection = new Connection(new Destination.Remote(server.settings(), tables), server, tables);
    }

    StateEdits edits() {
        return connection.edits(workbench.history(), Job.unwatched());
    }

    JournalEntry apply(Plan plan) {
        return workbench.plans().apply(plan, connection.server(), Job.unwatched());
    }

    Plan undo(boolean force) {
        return workbench.undo().plan(null, force, connection.server(), Job.unwatched());
    }

    void given(String id, int position) {
        scratch.state(tables, id, at(position), null);
    }

    List<State> stored() {
        return scratch.states(tables);
    }

    List<Lock> locks() {
        return new Locks(scratch.session(), tables).list();
    }

    /** A state of one stream, spelled as Meltano spells it. */
    static String at(int position) {
        return "{\"singer_state\": {\"bookmarks\": {\"s\": {\"offset\": " + position + "}}}}";
    }

    static State state(String id, int position) {
        return new State(id, at(position), null);
    }

    static ObjectNode object(String json) {
        return StateInput.parse(json, "The text");
    }

    static String notesOf(Plan plan) {
        return plan.notes().stream().map(Note::text).collect(joining("\n"));
    }
}
