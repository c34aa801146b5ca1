package dev.steward.workbench;

import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.history.StateSource;
import dev.steward.meltano.lock.Locks;
import dev.steward.meltano.state.States;

/** An open connection, and where Meltano's tables are on it. */
public record Connection(Destination destination, Server server, StateTables tables) implements AutoCloseable {
    public boolean isSandbox() {
        return destination instanceof Destination.TheSandbox;
    }

    public String name() {
        return destination instanceof Destination.Remote remote
                ? remote.name().isEmpty() ? server.settings().address() : remote.name()
                : "Sandbox";
    }

    public boolean isProduction() {
        return destination instanceof Destination.Remote remote && remote.production();
    }

    /** The same connection, to other tables of Meltano's. */
    public Connection withTables(StateTables other) {
        return new Connection(
                destination instanceof Destination.Remote remote ? remote.with(remote.settings(), other) : destination,
                server,
                other);
    }

    public States states(Job job) {
        return new States(server.session(job), tables);
    }

    public Locks locks(Job job) {
        return new Locks(server.session(job), tables);
    }

    public StateSource stateSource() {
        return new StateSource(server.id(), server.settings().address(), tables);
    }

    @Override
    public void close() {
        server.close();
    }
}
