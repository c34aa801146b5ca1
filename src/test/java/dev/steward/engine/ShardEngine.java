package dev.steward.engine;

import dev.steward.clickhouse.Server;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.sql.Sql;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** An embedded engine that is a node of clusters. It keeps its ports when it is started again. */
public final class ShardEngine implements AutoCloseable {
    private static final EngineUser USER =
            new EngineUser("dba", TestServers.PASSWORD, List.of("GRANT ALL ON *.*"), Map.of());

    private final int httpPort = freePort();
    private final int tcpPort = freePort();
    private final Path folder;
    private String configuration = "";
    private volatile Engine engine;
    private volatile Server server;

    public ShardEngine(Path folder) {
        this.folder = folder;
    }

    /** Its element in a cluster's shard. */
    public String replica() {
        return "<replica><host>127.0.0.1</host><port>" + tcpPort + "</port></replica>";
    }

    public String shard(int weight) {
        return "<shard><weight>" + weight + "</weight>" + replica() + "</shard>";
    }

    public void start(String moreConfiguration) {
        configuration = moreConfiguration;
        start();
    }

    public void start() {
        engine = Engine.start(
                TestServers.library(),
                folder,
                List.of(USER),
                EngineDisk.local(folder.resolve("backups")),
                EngineConfig.FOR_USERS,
                "",
                usual -> usual.replace("<http_port>0<", "<http_port>" + httpPort + "<")
                        .replace("<tcp_port>0<", "<tcp_port>" + tcpPort + "<")
                        .replace("</clickhouse>", configuration + "</clickhouse>"),
                Job.unwatched());
        server = TestServers.connect(settings());
        run("SYSTEM START LISTEN TCP");
    }

    public ConnectionSettings settings() {
        return new ConnectionSettings("127.0.0.1", httpPort, false, USER.name(), USER.password(), "default");
    }

    public Server server() {
        return server;
    }

    public void run(String... statements) {
        Stream.of(statements)
                .map(Sql::foreign)
                .forEach(
                        server.session(Job.unwatched()).preferring(Map.of("distributed_foreground_insert", "1"))
                                ::execute);
    }

    /** The rows of a query, on one line. */
    public String ask(String query) {
        return String.join(" ", Scratch.columnOn(server, "SELECT tuple(*) AS v FROM (?)", Sql.foreign(query)));
    }

    public List<Long> numbers(String query) {
        return Scratch.columnOn(server, "SELECT n AS v FROM (?)", Sql.foreign(query)).stream()
                .map(Long::valueOf)
                .sorted()
                .toList();
    }

    public void kill() {
        engine.discard();
    }

    @Override
    public void close() {
        kill();
        server.close();
    }

    /** Below the ports that the system gives to outgoing connections, one of which could take it while the engine is down. */
    private static int freePort() {
        while (true) {
            try (var socket = new ServerSocket(
                    ThreadLocalRandom.current().nextInt(12_000, 32_000), 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException taken) {
                // Another one is tried.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
