package dev.steward.meltano.history;

import dev.steward.clickhouse.Session;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.state.StoredState;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;

/** One state table on one server. Each source has its own history. */
public record StateSource(String serverId, String address, StateTables tables) {
    public static StateSource of(Session session, StateTables tables) {
        return new StateSource(session.serverId(), session.server().settings().address(), tables);
    }

    /** Leaves out the address, because it changes with each SSH tunnel. */
    String folderName() {
        return StateHistory.fileNameFor(serverId + " " + tables.states());
    }

    public boolean wrote(StateFile file) {
        return file.header().serverId().equals(serverId)
                && file.header().tables().equals(tables);
    }

    void write(Path path, String label, Instant now, Collection<StoredState> rows) {
        StateFile.write(path, new StateFile.Header(label, now, serverId, address, rows.size(), tables), rows);
    }
}
