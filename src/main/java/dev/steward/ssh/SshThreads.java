package dev.steward.ssh;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.sshd.common.io.IoServiceFactoryFactory;
import org.apache.sshd.common.io.nio2.Nio2ServiceFactoryFactory;
import org.apache.sshd.common.util.threads.NoCloseExecutor;

/**
 * The threads of all SSH connections. A read may complete just after its connection has been closed. MINA's own executor then
 * throws on a thread of the JDK, and the window would report that as a bug. This one lets the read complete.
 */
public final class SshThreads extends NoCloseExecutor {
    static final ExecutorService POOL = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "steward-ssh");
        thread.setDaemon(true);
        return thread;
    });

    private SshThreads() {
        super(POOL);
    }

    public static IoServiceFactoryFactory io() {
        return new Nio2ServiceFactoryFactory(SshThreads::new);
    }

    @Override
    public void execute(Runnable task) {
        POOL.execute(task);
    }
}
