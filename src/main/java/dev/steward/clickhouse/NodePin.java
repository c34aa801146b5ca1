package dev.steward.clickhouse;

import dev.steward.job.Job;
import java.time.Duration;
import java.util.Deque;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps requests on one node. An HTTP session lives on the node that opened it, so any other node behind a load balancer refuses
 * the request instead of running it. A session takes one request at a time, so each thread borrows its own.
 */
final class NodePin {
    /** A node forgets a session that has been idle for a minute. */
    private static final Duration FRESH = Duration.ofSeconds(30);

    private final Server server;
    private final ServerInfo node;
    private final Deque<HttpSession> idle = new ConcurrentLinkedDeque<>();

    /** Sends a request, and returns its result. */
    @FunctionalInterface
    interface Sending<T, E extends Exception> {
        T send(Request request) throws E;
    }

    private @Nullable Topology topology;
    private @Nullable String timeZone;

    private record HttpSession(String id, long lastUsed) {}

    NodePin(Server server, Job job) {
        this.server = server;
        String id = newId();
        node = server.open(id, job);
        idle.push(new HttpSession(id, System.nanoTime()));
    }

    ServerInfo node() {
        return node;
    }

    synchronized Topology topology(Session session) {
        if (topology == null) {
            topology = Topology.read(session);
        }
        return topology;
    }

    synchronized String timeZone(Supplier<String> asking) {
        if (timeZone == null) {
            timeZone = asking.get();
        }
        return timeZone;
    }

    /** If the server refuses the session, the request has not run, so it is sent again in a new session. */
    <T, E extends Exception> T send(Request request, Sending<T, E> sending, Job job) throws E {
        HttpSession last = idle.poll();
        if (last != null && System.nanoTime() - last.lastUsed < FRESH.toNanos()) {
            try {
                return sendIn(last.id, request, sending);
            } catch (ServerFailure failure) {
                if (failure.kind() != ServerFailure.Kind.OTHER_SERVER) {
                    throw failure;
                }
            }
        }
        String id = newId();
        if (!server.open(id, job).id().equals(node.id())) {
            throw ServerErrors.otherServer(server.settings(), "");
        }
        return sendIn(id, request, sending);
    }

    /** A session is reused even after a failed change. If that change is still running, the server refuses the next request, which could otherwise read a half-finished result. */
    private <T, E extends Exception> T sendIn(String id, Request request, Sending<T, E> sending) throws E {
        boolean reusable = !request.hasResult();
        try {
            T result = sending.send(request.with(Map.of("session_id", id, "session_check", "1")));
            reusable = true;
            return result;
        } catch (ServerFailure failure) {
            // Such a query has not begun to run, and it is the usual way to learn that a table is not there.
            reusable |= failure.isOfAbsentObject();
            throw failure;
        } finally {
            if (reusable) {
                idle.push(new HttpSession(id, System.nanoTime()));
            }
        }
    }

    private static String newId() {
        return "steward-" + UUID.randomUUID();
    }
}
