package dev.steward.clickhouse;

import static java.util.Objects.requireNonNull;

import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.io.output.ProxyOutputStream;
import org.jspecify.annotations.Nullable;

/** Runs statements for one job, from any of its threads. Cancelling the job stops the running statement. */
public final class Session {
    private final Server server;
    private final Map<String, String> parameters;
    private final @Nullable NodePin pin;
    private final Job job;
    private final boolean longRunning;

    Session(Server server, Map<String, String> parameters, @Nullable NodePin pin, Job job, boolean longRunning) {
        this.longRunning = longRunning;
        this.server = server;
        this.parameters = parameters;
        this.pin = pin;
        this.job = job;
    }

    public Server server() {
        return server;
    }

    public Job job() {
        return job;
    }

    /** For a pinned session, the node that it is pinned to. */
    public String serverId() {
        return pin == null ? server.id() : pin.node().id();
    }

    /** Runs the query as read-only, so it can change nothing, and the server stops it if Steward disconnects. */
    public <T> List<T> list(Sql query, Function<Row, T> mapper) {
        return send(server.reading(query, readOnly(), longRunning), mapper);
    }

    public <T> Optional<T> first(Sql query, Function<Row, T> mapper) {
        return list(query, mapper).stream().findFirst();
    }

    /** The rows by their keys, in the order of the result. Of rows with the same key, the last counts. */
    public <K, V> Map<K, V> map(Sql query, Function<Row, K> key, Function<Row, V> value) {
        var found = new LinkedHashMap<K, V>();
        list(query, row -> Map.entry(key.apply(row), value.apply(row)))
                .forEach(row -> found.put(row.getKey(), row.getValue()));
        return found;
    }

    /** Runs queries that have the same columns in one request, and returns the rows of each. Their rows come in no fixed order. */
    public <K, T> Map<K, List<T>> listEach(Map<K, Sql> queries, Function<Row, T> mapper) {
        List<K> keys = List.copyOf(queries.keySet());
        List<Sql> numbered = IntStream.range(0, keys.size())
                .mapToObj(at -> Sql.of("SELECT toInt64(?) AS steward_query, * FROM (?)", at, queries.get(keys.get(at))))
                .toList();
        var results = new HashMap<K, List<T>>();
        keys.forEach(key -> results.put(key, new ArrayList<>()));
        if (!keys.isEmpty()) {
            Sql union = Sql.join("\nUNION ALL ", numbered);
            for (var found : list(union, row -> Map.entry((int) row.number("steward_query"), mapper.apply(row)))) {
                requireNonNull(results.get(keys.get(found.getKey()))).add(found.getValue());
            }
        }
        return results;
    }

    /** Whether the query returns any row. */
    public boolean exists(Sql query) {
        return first(query, row -> true).isPresent();
    }

    /** For a query that returns one text column. */
    public List<String> strings(Sql query) {
        return list(query, Row::firstString);
    }

    /** For a query that always returns one row with one number, such as a count. */
    public long number(Sql query) {
        return list(query, Row::firstNumber).get(0);
    }

    /** By the server's clock. */
    public Instant now() {
        return list(Sql.of("SELECT now64(3) AS now"), row -> row.instant("now")).get(0);
    }

    /** The server's own time zone. A pinned session asks once. */
    public String timeZone() {
        Supplier<String> asking =
                () -> strings(Sql.of("SELECT serverTimeZone() AS zone")).get(0);
        return pin == null ? asking.get() : pin.timeZone(asking);
    }

    /** A statement that goes to other nodes succeeds only if it has succeeded on all. The server's own time limit for them applies. */
    public void execute(Sql statement) {
        boolean distributed = DistributedDdl.hasClause(statement) || server.hasReplicatedDatabase();
        Map<String, String> all =
                distributed && !server.isCloud() ? preferring(DistributedDdl.SETTINGS).parameters : parameters;
        List<DistributedDdl.NodeResult> results;
        try {
            results = send(
                    server.request(statement, all, longRunning || distributed).withoutResult(),
                    DistributedDdl.NodeResult::of);
        } catch (ServerFailure failure) {
            throw DistributedDdl.classify(failure);
        }
        DistributedDdl.requireDone(results, statement);
    }

    /** A pinned session reads it once, so that one plan or one backup has one picture of it. */
    public Topology topology() {
        return pin == null ? Topology.read(this) : pin.topology(this);
    }

    /** A log or another system table that each node keeps for itself. On Cloud any node may have run a statement, so it is that of all nodes. */
    public Sql systemTable(String name) {
        Sql table = Sql.of("system." + name);
        return cloudNodes().isNone() ? table : Sql.of("clusterAllReplicas(?, ?)", Server.CLOUD_CLUSTER.name(), table);
    }

    /** The clause that takes a KILL to all nodes on Cloud. Elsewhere there is none. */
    public OnCluster cloudNodes() {
        return server.isCloud() && topology().own(Server.CLOUD_CLUSTER.name()).isPresent()
                ? Server.CLOUD_CLUSTER
                : OnCluster.NONE;
    }

    /** For a statement that returns rows but is not allowed in a read-only request. */
    public <T> List<T> ask(Sql statement, Function<Row, T> mapper) {
        return send(server.request(statement, parameters, longRunning), mapper);
    }

    /** Writes rows as zstd-compressed {@code Native}, and returns how many. An {@link IOException} comes only from {@code out}.
     *
     * @param from all that follows FROM */
    public long copyOut(List<String> columns, Sql from, OutputStream out, LongConsumer counted) throws IOException {
        var counter = new NativeRowCounter();
        Sql query = Sql.of("SELECT ?, ? FROM ? FORMAT Native", Sql.names(columns), counter.marker(), from);
        Request request = server.reading(query, readOnly(), true);
        return onNode(
                request,
                pinned -> server.stream(pinned, "steward-" + UUID.randomUUID(), job, (client, post) -> {
                    client.download(post, pinned, counter, paced(out), counted);
                    return counter.rows();
                }));
    }

    /** Returns how many rows the server wrote. The query ID lets a later run stop an insert that this one leaves behind. */
    public long copyIn(TableName table, List<String> columns, String queryId, NativeBytes rows) {
        return copyIn(Sql.of("INSERT INTO ? (?) FORMAT Native", table, Sql.names(columns)), queryId, rows);
    }

    /** The same, for an insert that is one line and ends in FORMAT Native. */
    public long copyIn(Sql insert, String queryId, NativeBytes rows) {
        // The server buffers max_query_size bytes of the body, so the limit is kept small.
        String limit = String.valueOf(4 * insert.text().length() + 65_536);
        var all = preferring(Map.of("max_query_size", limit)).parameters;
        all.put("wait_end_of_query", "1");
        try {
            return onNode(
                    server.request(insert, all, true),
                    pinned -> server.stream(pinned, queryId, job, (client, post) -> client.upload(post, insert, rows)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** This session with as many of the settings as the server knows and the user may change. */
    public Session preferring(Map<String, String> settings) {
        var all = new HashMap<>(parameters);
        all.putAll(server.userSettings()
                .permitted(settings, name -> parameters.containsKey(name) || server.overrides(name)));
        return new Session(server, all, pin, job, longRunning);
    }

    /** The names of the settings that have a different value, which the user may not change. */
    public List<String> cannotHave(Map<String, String> settings) {
        return List.copyOf(server.userSettings().denied(settings));
    }

    /** Whether the server has all of these settings, and the user may give them these values. */
    public boolean canHave(Map<String, String> settings) {
        return cannotHave(settings).isEmpty() && settings.keySet().stream().allMatch(server.userSettings()::exists);
    }

    /** This session without the usual time limit, for statements that go through all of a table. */
    public Session patiently() {
        return new Session(server, parameters, pin, job, true);
    }

    /** A newly pinned session, which shares no HTTP session with this one. Empty if it reaches another node. */
    public Optional<Session> another() {
        return Optional.of(server.pinnedSession(job))
                .filter(other -> other.serverId().equals(serverId()));
    }

    /** This session, with its node and its settings, for another job. */
    public Session within(Job other) {
        return new Session(server, parameters, pin, other, longRunning);
    }

    /** A copy of this session that cannot be cancelled, for finding out what a stopped statement did. */
    public Session uncancellable() {
        return within(Job.unwatched());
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

    /** False if the server is too old for CHECK GRANT. */
    public boolean lacksGrant(Sql grant) {
        // Not through list(): in a read-only request the server denies every grant to write.
        return canCheckGrants()
                && ask(Sql.of("CHECK GRANT ?", grant), row -> row.number("result"))
                        .contains(0L);
    }

    public boolean canCheckGrants() {
        return server.info().isAtLeast(24, 12);
    }

    private Map<String, String> readOnly() {
        var all = new HashMap<>(parameters);
        all.putAll(server.userSettings().readOnly());
        return all;
    }

    private <T> List<T> send(Request request, Function<Row, T> mapper) {
        return onNode(request, pinned -> server.query(pinned, mapper, job));
    }

    private <T, E extends Exception> T onNode(Request request, NodePin.Sending<T, E> sending) throws E {
        if (pin == null) {
            return sending.send(request);
        }
        Request named = request.answeredBy(server.dropsSettings() ? pin.node().displayName() : "");
        return pin.send(named, sending, job);
    }

    private OutputStream paced(OutputStream out) {
        return new ProxyOutputStream(out) {
            @Override
            protected void afterWrite(int bytes) {
                job.pace(bytes);
            }
        };
    }
}
