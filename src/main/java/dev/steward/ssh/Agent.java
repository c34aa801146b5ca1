package dev.steward.ssh;

import static java.util.Objects.requireNonNull;

import dev.steward.job.Blocking;
import dev.steward.job.Job;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.security.PublicKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.apache.sshd.agent.common.AbstractAgentProxy;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The user's SSH agent, for one login. The library speaks the protocol, but its own socket needs a native library. The SSH client is
 * never told of the agent, so no server can have it forwarded.
 */
final class Agent extends AbstractAgentProxy {
    private static final int MAX_ANSWER = 256 * 1024;
    private static final Duration LISTING_TIMEOUT = Duration.ofSeconds(10);

    private final @Nullable Path socket;
    private volatile @Nullable SocketChannel channel;
    private volatile String remark = "";

    /** @param socket null if there is no agent */
    Agent(@Nullable Path socket) {
        super(null);
        this.socket = socket;
    }

    /** An agent that is gone or does not answer has no keys, because another way to log in may work. */
    List<PublicKey> keys(Job job) {
        if (socket == null) {
            return List.of();
        }
        Path address = socket;
        return Blocking.await(
                CompletableFuture.supplyAsync(() -> list(address), SshThreads.POOL)
                        .orTimeout(LISTING_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                        .exceptionally(silent -> {
                            remark = " The SSH agent at " + address + " did not answer.";
                            return List.of();
                        }),
                job);
    }

    /** A sentence to add to the message of a refused login, or nothing. */
    String remark() {
        return remark;
    }

    private List<PublicKey> list(Path address) {
        try {
            SocketChannel opened = SocketChannel.open(StandardProtocolFamily.UNIX);
            channel = opened;
            opened.connect(UnixDomainSocketAddress.of(address));
            var keys = new ArrayList<PublicKey>();
            getIdentities().forEach(identity -> keys.add(identity.getKey()));
            return keys;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected synchronized Buffer request(Buffer message) throws IOException {
        SocketChannel opened = requireNonNull(channel);
        Channels.newOutputStream(opened).write(message.getCompactData());
        var answer = new DataInputStream(Channels.newInputStream(opened));
        int length = answer.readInt();
        if (length < 1 || length > MAX_ANSWER) {
            throw new IOException("The answer is not that of an SSH agent.");
        }
        return new ByteArrayBuffer(IOUtils.toByteArray(answer, length));
    }

    @Override
    public boolean isOpen() {
        SocketChannel opened = channel;
        return opened != null && opened.isOpen();
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(channel);
    }
}
