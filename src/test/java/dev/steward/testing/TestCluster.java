package dev.steward.testing;

import dev.steward.engine.ShardEngine;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.storage.LocalFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * Three engines and a ZooKeeper, started once. The clusters are {@code two} (nodes 1 and 2), {@code three} (all, with the weights 1, 2
 * and 1) and {@code pair} (one shard, with nodes 1 and 3 as its replicas). In {@code limping}, the other replica of node 1 is down. No replica is ever active, because the engine cannot serve parts.
 */
public final class TestCluster {
    /** Has the shards of {@code two}, as a Replicated database of this name would. */
    public static final String POSED_DATABASE = "steward_replicated";

    private static List<ShardEngine> nodes;

    private TestCluster() {}

    /** Counted from 1. */
    public static synchronized ShardEngine node(int number) {
        if (nodes == null) {
            nodes = start();
        }
        return nodes.get(number - 1);
    }

    public static List<ShardEngine> nodes() {
        return List.of(node(1), node(2), node(3));
    }

    private static List<ShardEngine> start() {
        Path folder = TestServers.ownFolder("test-cluster");
        LocalFiles.deleteTree(folder);
        List<ShardEngine> all = Stream.of("1", "2", "3")
                .map(name -> new ShardEngine(folder.resolve(name)))
                .toList();
        String shared = """
                <zookeeper><node><host>127.0.0.1</host><port>%1$d</port></node></zookeeper>
                <keeper_map_path_prefix>/maps</keeper_map_path_prefix>
                <remote_servers><two>%2$s</two><%3$s>%2$s</%3$s><three>%4$s</three><pair><shard>%5$s</shard></pair>
                <limping><shard>%6$s<replica><host>127.0.0.1</host><port>1</port></replica></shard></limping></remote_servers>""".formatted(
                        startZooKeeper(folder.resolve("zookeeper")),
                        all.get(0).shard(1) + all.get(1).shard(1),
                        POSED_DATABASE,
                        all.get(0).shard(1) + all.get(1).shard(2) + all.get(2).shard(1),
                        all.get(0).replica() + all.get(2).replica(),
                        all.get(0).replica());
        Parallel.forEach(
                List.of(1, 2, 3),
                3,
                Job.unwatched(),
                number -> all.get(number - 1)
                        .start(shared
                                + "<macros><shard>%1$d</shard><replica>r%1$d</replica><layer>main</layer><zone>z%1$d</zone></macros>"
                                        .formatted(number)));
        return all;
    }

    private static int startZooKeeper(Path folder) {
        LocalFiles.createFolders(folder);
        System.setProperty("zookeeper.forceSync", "no");
        try {
            ServerCnxnFactory listener =
                    ServerCnxnFactory.createFactory(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            listener.startup(new ZooKeeperServer(folder.toFile(), folder.toFile(), 2000));
            return listener.getLocalPort();
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
