package dev.steward.testing;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.meltano.state.State;
import dev.steward.meltano.state.States;
import dev.steward.meltano.state.StoredState;
import dev.steward.profile.ConnectionSettings;
import dev.steward.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One test's connection and databases. It touches only databases whose names it made up, and drops them afterwards. */
public final class Scratch implements AfterEachCallback {
    private final Supplier<ConnectionSettings> settings;
    private final List<String> databases = new ArrayList<>();
    private final List<Server> connections = new ArrayList<>();
    private Server server;

    private Scratch(Supplier<ConnectionSettings> settings) {
        this.settings = settings;
    }

    public static Scratch onMainServer() {
        return new Scratch(TestServers::main);
    }

    public static Scratch onEmbeddedEngine() {
        return new Scratch(TestServers::embedded);
    }

    public Server server() {
        if (server == null) {
            server = connect(settings.get());
        }
        return server;
    }

    public Server connect(ConnectionSettings other) {
        Server connection = TestServers.connect(other);
        connections.add(connection);
        return connection;
    }

    public Session session() {
        return server().session(Job.unwatched());
    }

    public String database() {
        return database("");
    }

    public String database(String suffix) {
        String name = "steward_test_" + UUID.randomUUID().toString().substring(0, 8) + suffix;
        run("CREATE DATABASE ?", Sql.name(name));
        databases.add(name);
        return name;
    }

    /** Meltano's tables, on which a stale lock stays put. */
    public StateTables meltano() {
        var tables = new StateTables(database(), "state");
        tables.definitions().forEach(session()::execute);
        run("SYSTEM STOP TTL MERGES ?", tables.locks());
        return tables;
    }

    public void lock(StateTables tables, String stateId, String lockId, long ageSeconds) {
        run("INSERT INTO ? SELECT ?, ?, now() - (?)", tables.locks(), stateId, lockId, ageSeconds);
    }

    public void state(StateTables tables, String stateId, String completed, String partial) {
        run(
                "INSERT INTO ? (state_id, completed_state, partial_state) SELECT ?, ?, ?",
                tables.states(),
                stateId,
                completed,
                partial);
    }

    public List<State> states(StateTables tables) {
        return new States(session(), tables)
                .readMatching(id -> true).requireAll().values().stream()
                        .map(StoredState::state)
                        .toList();
    }

    public void run(String template, Object... values) {
        session().execute(Sql.of(template, values));
    }

    /** Runs statements in which {@code $db} stands for the database. */
    public void runIn(String database, String... statements) {
        Stream.of(statements).forEach(statement -> session().execute(Sql.foreign(statement.replace("$db", database))));
    }

    public List<String> column(String template, Object... values) {
        return columnOn(server(), template, values);
    }

    public List<String> tablesIn(String database) {
        return column("SELECT name AS v FROM system.tables WHERE database = ? ORDER BY name", database);
    }

    /** The values of the query's column {@code v}, as text. */
    public static List<String> columnOn(Server server, String template, Object... values) {
        return server.session(Job.unwatched())
                .list(
                        Sql.of("SELECT toString(v) AS text FROM (?)", Sql.of(template, values)),
                        row -> row.string("text"));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        for (int i = databases.size() - 1; i >= 0; i--) {
            session()
                    .preferring(Map.of("check_table_dependencies", "0"))
                    .execute(Sql.of("DROP DATABASE IF EXISTS ? SYNC", Sql.name(databases.get(i))));
        }
        connections.forEach(Server::close);
    }
}
