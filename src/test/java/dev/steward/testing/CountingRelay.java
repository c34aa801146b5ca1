package dev.steward.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.profile.ConnectionSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes bytes between Steward and a server on loopback, counts connections and requests, and may delay them as a distant network does. */
public final class CountingRelay implements AutoCloseable {
    private static final byte[] REQUEST = "POST /".getBytes(UTF_8);
    private final ConnectionSettings target;
    private final long oneWayNanos;
    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger connections = new AtomicInteger();
    private final AtomicInteger requests = new AtomicInteger();

    /** Bytes on their way. None mean the end of the stream. */
    private record Packet(ByteBuffer bytes, long due) {}

    public record Counts(int requests, int connections) {}

    public CountingRelay(ConnectionSettings target, Duration roundTrip) throws IOException {
        this.target = target;
        oneWayNanos = roundTrip.toNanos() / 2;
        start(() -> {
            while (true) {
                Socket client = listener.accept();
                connections.incrementAndGet();
                start(() -> serve(client));
            }
        });
    }

    public ConnectionSettings settings() {
        return new ConnectionSettings(
                "127.0.0.1", listener.getLocalPort(), false, target.user(), target.password(), target.database());
    }

    /** What has passed since the last call. */
    public Counts take() {
        return new Counts(requests.getAndSet(0), connections.getAndSet(0));
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    private void serve(Socket client) throws IOException, InterruptedException {
        try (client;
                var server = new Socket(target.host(), target.port())) {
            // TCP's handshake takes a round trip.
            TimeUnit.NANOSECONDS.sleep(2 * oneWayNanos);
            start(() -> pass(client, server, true));
            pass(server, client, false);
        }
    }

    private void pass(Socket from, Socket to, boolean counted) throws IOException, InterruptedException {
        to.setTcpNoDelay(true);
        var way = new LinkedBlockingQueue<Packet>(1000);
        start(() -> {
            try {
                byte[] buffer = new byte[1 << 16];
                for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                    // The client waits for each reply, so a request always begins a read.
                    if (counted
                            && count >= REQUEST.length
                            && Arrays.equals(buffer, 0, REQUEST.length, REQUEST, 0, REQUEST.length)) {
                        requests.incrementAndGet();
                    }
                    way.put(new Packet(ByteBuffer.wrap(Arrays.copyOf(buffer, count)), System.nanoTime() + oneWayNanos));
                }
            } finally {
                way.put(new Packet(ByteBuffer.allocate(0), 0));
            }
        });
        for (Packet packet = way.take(); packet.bytes.hasRemaining(); packet = way.take()) {
            TimeUnit.NANOSECONDS.sleep(packet.due - System.nanoTime());
            Channels.newChannel(to.getOutputStream()).write(packet.bytes);
        }
        to.shutdownOutput();
    }

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    private void start(Work work) {
        threads.execute(() -> {
            try {
                work.run();
            } catch (IOException | InterruptedException closed) {
                // One side has hung up, or the relay is closing.
            }
        });
    }
}
