package dev.steward.clickhouse;

import static java.util.Objects.requireNonNullElse;

import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** A connection to a server that has answered. It is safe to share between threads; each piece of work takes a {@link Session}. */
public final class Server implements AutoCloseable {
    private static final String CLOUD = "cloud:";

    /** Every ClickHouse Cloud service has this cluster, of all its nodes. */
    static final OnCluster CLOUD_CLUSTER = new OnCluster("default");

    private final Route route;
    private final Map<String, Server> neighbours = new ConcurrentHashMap<>();
    private final Queue<Server> companions = new ConcurrentLinkedQueue<>();
    private final ConnectionSettings settings;
    private final Timeouts timeouts;
    private final Access access;
    private final Transport transport;
    private final UserSettings userSettings;
    private final Map<String, String> baseline;
    private final Handshake handshake;
    private volatile Runnable onTrouble = () -> {};

    public enum Access {
        READ_WRITE,
        READ_ONLY
    }

    private Server(Route route, Access access, Transport transport, Handshake handshake) {
        this.route = route;
        this.access = access;
        this.transport = transport;
        this.handshake = handshake;
        settings = route.settings();
        timeouts = route.timeouts();
        userSettings = handshake.userSettings();
        baseline = userSettings.baseline();
        if (access == Access.READ_ONLY) {
            baseline.putAll(userSettings.readOnly());
        }
        if (isCloud()) {
            transport.alsoKillOn(CLOUD_CLUSTER);
        }
    }

    public static Server connect(ConnectionSettings settings, Access access, Job job) {
        return connect(settings, access, Timeouts.of(settings), job);
    }

    public static Server connect(ConnectionSettings settings, Access access, Timeouts timeouts, Job job) {
        return connect(Route.direct(settings, timeouts), access, job);
    }

    /** The server owns the route from here on, and closes it even if connecting fails. */
    public static Server connect(Route route, Access access, Job job) {
        ConnectionSettings settings = route.settings();
        Transport transport = null;
        try {
            transport = new Transport(route);
            return new Server(route, access, transport, Handshake.perform(route, transport, job));
        } catch (Failure failure) {
            Optional.ofNullable(transport).ifPresentOrElse(Transport::close, route::close);
            if (ServerFailure.is(failure, ServerFailure.Kind.UNKNOWN_DATABASE)) {
                throw new Failure(
                        "The database " + settings.database() + " does not exist on " + settings.address() + ".",
                        "Change the connection's database to one that exists, such as default or system.");
            }
            throw failure;
        }
    }

    /** Another node of this server's cluster, with the same login, TLS settings and SSH server. It is closed with this connection. */
    public Server neighbour(NodeAddress address, Job job) {
        String key = NodeAddress.of(address.applyTo(settings)).toString();
        if (key.equals(NodeAddress.of(settings).toString())) {
            return this;
        }
        Server known = neighbours.get(key);
        if (known != null) {
            return known;
        }
        Server opened = connect(route.to(address, job), access, job);
        Server earlier = neighbours.putIfAbsent(key, opened);
        if (earlier != null) {
            opened.close();
        }
        return requireNonNullElse(earlier, opened);
    }

    public ConnectionSettings settings() {
        return settings;
    }

    public Access access() {
        return access;
    }

    public ServerInfo info() {
        return handshake.info();
    }

    /** All nodes of a ClickHouse Cloud service share one catalogue, and count as one server. */
    public String id() {
        return isCloud() ? CLOUD + settings.host() : info().id();
    }

    public static boolean isOfCloud(String id) {
        return id.startsWith(CLOUD);
    }

    public Session session(Job job) {
        return new Session(this, Map.of(), null, job, false);
    }

    /** A session whose requests all reach one node or fail. The nodes of ClickHouse Cloud count as one. */
    public Session pinnedSession(Job job) {
        return isCloud() ? session(job) : new Session(this, Map.of(), new NodePin(this, job), job, false);
    }

    /** A pinned session on the node that {@link #info} describes. */
    public Session sessionOnSameNode(Job job) {
        Session session = pinnedSession(job);
        if (!session.serverId().equals(id())) {
            throw ServerErrors.otherServer(settings, "");
        }
        return session;
    }

    public boolean isReadOnly() {
        return access == Access.READ_ONLY
                || dropsSettings()
                || !userSettings.value("readonly").equals("0");
    }

    public void requireWritable() {
        if (access == Access.READ_ONLY) {
            throw new Refusal(
                    "This connection is read-only.", "To make changes, use a connection that is not read-only.");
        }
        if (dropsSettings()) {
            throw new Refusal(droppedSettings(), "Connect directly to the server, without the proxy.");
        }
        if (isReadOnly()) {
            throw new Refusal(
                    "User " + info().user() + " is read-only on this server.", "Connect as a user who may write.");
        }
    }

    /** What the user should know about the results that this connection gives. */
    public List<String> caveats() {
        var caveats = new ArrayList<String>();
        if (!info().isExpected()) {
            caveats.addAll(info().limits());
        }
        if (!settings.tls().verify()) {
            caveats.add(
                    "The server's certificate is not verified, so anybody who intercepts the connection could read the password and the data.");
        }
        caveats.addAll(loginCaveats());
        return caveats;
    }

    /** The caveats that come from the user's profile or from a proxy. */
    public List<String> loginCaveats() {
        var caveats = new ArrayList<String>();
        if (dropsSettings()) {
            caveats.add(droppedSettings());
        }
        if (access == Access.READ_ONLY
                && !userSettings.denied(Map.of("readonly", "2")).isEmpty()
                && userSettings.value("readonly").equals("0")) {
            caveats.add(handshake.fixedByProfile("readonly")
                    + ". Steward will make no changes on this connection, but the server does not enforce that.");
        }
        userSettings
                .distortions()
                .forEach(name -> caveats.add(
                        handshake.fixedByProfile(name) + ", so lists may leave out replaced or very recent rows."));
        return caveats;
    }

    /** Whether the server goes to sleep without queries, so that polling it would cost money. */
    public boolean mayIdle() {
        return isCloud() || settings.isCloud();
    }

    /** Fails unless the server answers now. */
    public void ping(Job job) {
        transport.firstRow(Sql.of("SELECT 1"), Map.of(), row -> true, job);
    }

    /** The listener is called, on the worker's thread, whenever a request fails because of the connection. */
    public void onTrouble(Runnable listener) {
        onTrouble = listener;
    }

    /** Has the other connection closed with this one. */
    public void adopt(Server other) {
        companions.add(other);
    }

    @Override
    public void close() {
        companions.forEach(Server::close);
        neighbours.values().forEach(Server::close);
        transport.close();
    }

    <T> List<T> query(Request request, Function<Row, T> mapper, Job job) {
        try {
            return transport.query(request, mapper, job);
        } catch (ServerFailure failure) {
            throw noted(failure);
        }
    }

    <T> T stream(Request request, String queryId, Job job, Transport.Exchange<T> exchange) throws IOException {
        try {
            return transport.stream(request, queryId, job, exchange);
        } catch (ServerFailure failure) {
            throw noted(failure);
        }
    }

    /** Opens an HTTP session, and returns the node that has it. */
    ServerInfo open(String sessionId, Job job) {
        return query(
                        reading(ServerInfo.QUERY, Map.of(), false).with(Map.of("session_id", sessionId)),
                        ServerInfo::from,
                        job)
                .get(0);
    }

    boolean hasReplicatedDatabase() {
        return handshake.hasReplicatedDatabase();
    }

    boolean dropsSettings() {
        return handshake.dropsSettings();
    }

    Request reading(Sql query, Map<String, String> parameters, boolean longRunning) {
        Request request = request(query, parameters, longRunning);
        return dropsSettings() ? request.withSettingsInStatement() : request;
    }

    /** Whether every request has its own value of this setting. */
    boolean overrides(String setting) {
        return baseline.containsKey(setting);
    }

    UserSettings userSettings() {
        return userSettings;
    }

    Request request(Sql sql, Map<String, String> parameters, boolean longRunning) {
        var all = new HashMap<>(baseline);
        all.putAll(parameters);
        return new Request(sql, all, longRunning ? Timeouts.WHOLE_TABLE : timeouts.answer());
    }

    private String droppedSettings() {
        return "A proxy at " + settings.address()
                + " drops the settings that Steward sends, as chproxy does. Steward can read through this proxy, but cannot make changes safely.";
    }

    /** Whether its nodes share their catalogue and storage. */
    public boolean isCloud() {
        return userSettings.value("cloud_mode").equals("1");
    }

    private ServerFailure noted(ServerFailure failure) {
        if (failure.isOfConnection()) {
            onTrouble.run();
        }
        return info().explain(failure);
    }
}
