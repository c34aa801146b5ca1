package dev.steward.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.job.Job;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** A TCP proxy on loopback. It passes bytes as they are, so S3's signatures hold and a reply can end anywhere. */
final class Gate implements AutoCloseable {
    private static final Duration LONGEST_STALL = Duration.ofMillis(700);

    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Link> answering = ConcurrentHashMap.newKeySet();
    private final IntSupplier target;
    private final Function<Fault, String> refusal;
    private volatile Trap trap = Trap.none();

    /** It is shown each piece of a request before that goes on, and returns what is to run once the request has been answered. */
    volatile Function<String, Runnable> watcher = piece -> () -> {};

    Gate(IntSupplier target, Function<Fault, String> refusal) throws IOException {
        this.target = target;
        this.refusal = refusal;
        threads.execute(() -> quietly(() -> {
            while (true) {
                var link = new Link(listener.accept());
                threads.execute(link::carryRequests);
            }
        }));
    }

    int port() {
        return listener.getLocalPort();
    }

    void arm(Trap next) {
        trap = next;
    }

    /** Whether all that was passed on has been answered. */
    boolean isIdle() {
        return answering.stream().noneMatch(link -> link.awaiting.get());
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    private static void quietly(Transfer transfer) {
        try {
            transfer.run();
        } catch (IOException ended) {
            // Broken connections are what this is for.
        }
    }

    private interface Transfer {
        void run() throws IOException;
    }

    /** One connection. A request begins with the first bytes after a reply. */
    private final class Link {
        private final Socket client;
        private final Socket server = new Socket();
        private final AtomicBoolean awaiting = new AtomicBoolean();
        private final Queue<Runnable> afterReply = new ConcurrentLinkedQueue<>();
        private volatile Trap onReply;

        Link(Socket client) {
            this.client = client;
        }

        void carryRequests() {
            quietly(() -> {
                client.setTcpNoDelay(true);
                server.setTcpNoDelay(true);
                server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), target.getAsInt()));
                answering.add(this);
                threads.execute(this::carryReplies);
                byte[] bytes = new byte[1 << 16];
                for (int count; (count = client.getInputStream().read(bytes)) >= 0; ) {
                    Trap armed = trap;
                    if (!awaiting.getAndSet(true) && armed.catches(Gate.this) && !spring(armed, bytes, count)) {
                        return;
                    }
                    afterReply.add(watcher.apply(new String(bytes, 0, count, UTF_8)));
                    server.getOutputStream().write(bytes, 0, count);
                }
            });
            // The server finishes what it has got, and then hangs up.
            quietly(server::shutdownOutput);
            if (!answering.contains(this)) {
                runAfterReply();
            }
            quietly(client::close);
        }

        /** False if the request goes no further. */
        private boolean spring(Trap armed, byte[] bytes, int count) throws IOException {
            switch (armed.fault) {
                case CUT -> {
                    return false;
                }
                case CUT_REQUEST -> {
                    server.getOutputStream().write(bytes, 0, allButTheEnd(armed, bytes, count));
                    return false;
                }
                case ERROR_ONCE, ERROR, FULL_REMOTE_DISK -> {
                    client.getOutputStream().write(refusal.apply(armed.fault).getBytes(UTF_8));
                    client.shutdownOutput();
                    client.getInputStream().transferTo(OutputStream.nullOutputStream());
                    return false;
                }
                case KILL_STEWARD_BEFORE -> {
                    armed.blow.run();
                    return false;
                }
                case STALL -> {
                    armed.blow.run();
                    armed.commandEnded
                            .copy()
                            .completeOnTimeout(null, LONGEST_STALL.toMillis(), TimeUnit.MILLISECONDS)
                            .join();
                }
                case CANCEL, FULL_LOCAL_DISK -> armed.blow.run();
                case KILL_SERVER ->
                    CompletableFuture.delayedExecutor(armed.random.nextInt(4000), TimeUnit.MICROSECONDS, threads)
                            .execute(armed.blow);
                case LOST_REPLY, CUT_REPLY, KILL_STEWARD_AFTER -> onReply = armed;
            }
            return true;
        }

        /** Reads on into the body, where a cut is the hardest to notice. */
        private int allButTheEnd(Trap armed, byte[] bytes, int count) throws IOException {
            Job.unwatched().pause();
            int all = count
                    + client.getInputStream()
                            .read(bytes, count, Math.min(client.getInputStream().available(), bytes.length - count));
            return all - 1 - armed.random.nextInt(Math.min(all, 1 << armed.random.nextInt(12)));
        }

        private void runAfterReply() {
            Stream.generate(afterReply::poll).takeWhile(Objects::nonNull).forEach(Runnable::run);
        }

        private void carryReplies() {
            quietly(() -> {
                byte[] bytes = new byte[1 << 16];
                for (int count; (count = server.getInputStream().read(bytes)) >= 0; ) {
                    runAfterReply();
                    awaiting.set(false);
                    Trap armed = onReply;
                    if (armed != null) {
                        armed.blow.run();
                        if (armed.fault == Fault.CUT_REPLY) {
                            client.getOutputStream()
                                    .write(
                                            bytes,
                                            0,
                                            count
                                                    - 1
                                                    - armed.random.nextInt(
                                                            Math.min(count, 1 << armed.random.nextInt(12))));
                        }
                        return;
                    }
                    client.getOutputStream().write(bytes, 0, count);
                }
            });
            runAfterReply();
            answering.remove(this);
            quietly(server::close);
            quietly(client::close);
        }
    }
}
