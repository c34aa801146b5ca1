package dev.steward.clickhouse;

import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Runs statements for one job, one after the other. Cancelling the job stops the one that is running. */
public final class Session {
    private final Server server;
    private final Map<String, String> parameters;
    private final String serverId;
    private final Job job;
    private final boolean patient;

    Session(Server server, Map<String, String> parameters, String serverId, Job job, boolean patient) {
        this.patient = patient;
        this.server = server;
        this.parameters = parameters;
        this.serverId = serverId;
        this.job = job;
    }

    public Server server() {
        return server;
    }

    /** For a pinned session, the node that it is pinned to. */
    public String serverId() {
        return serverId;
    }

    /** The server is told that this only reads, so it can change nothing and ends if Steward hangs up. */
    public <T> List<T> list(Sql query, Function<Row, T> mapper) {
        var all = new HashMap<>(parameters);
        all.putAll(server.userSettings().readOnly());
        return server.query(query, all, patient, mapper, job);
    }

    public <T> Optional<T> first(Sql query, Function<Row, T> mapper) {
        return list(query, mapper).stream().findFirst();
    }

    /** By the server's clock. */
    public Instant now() {
        return list(Sql.of("SELECT now64(3) AS now"), row -> row.instant("now")).get(0);
    }

    public void execute(Sql statement) {
        server.query(statement, parameters, patient, row -> true, job);
    }

    /** This session with as many of the settings as the server knows and the user may change. */
    public Session preferring(Map<String, String> settings) {
        var all = new HashMap<>(parameters);
        all.putAll(server.userSettings().permitted(settings));
        return new Session(server, all, serverId, job, patient);
    }

    /** This session without the usual time limit, for statements that go through all of a table. */
    public Session patiently() {
        return new Session(server, parameters, serverId, job, true);
    }

    /** A session runs one statement at a time. This opens a second, and is empty if that reaches another node. */
    public Optional<Session> another() {
        return Optional.of(server.pinnedSession(job)).filter(other -> other.serverId.equals(serverId));
    }

    /** This session beyond the reach of Cancel, for finding out what a stopped statement did. */
    public Session uncancellable() {
        return new Session(server, parameters, serverId, Job.unwatched(), patient);
    }

    /**
     * Refuses unless the user has a grant such as {@code CREATE TABLE ON db.t}. Servers before 24.12 cannot be asked;
     * there the statement that needs the grant fails instead.
     */
    public void requireGrant(Sql grant) {
        if (lacksGrant(grant)) {
            String user = server.info().user();
            throw new Refusal("User " + user + " lacks a grant for this.", ServerErrors.askFor(grant.text(), user));
        }
    }

    /** False where the server is too old to say. */
    public boolean lacksGrant(Sql grant) {
        // Not through list(): in a read-only request the server denies every grant to write.
        return canCheckGrants()
                && server.query(Sql.of("CHECK GRANT ?", grant), parameters, false, row -> row.number("result"), job)
                        .contains(0L);
    }

    public boolean canCheckGrants() {
        return server.info().isAtLeast(24, 12);
    }
}
