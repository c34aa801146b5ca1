package dev.steward.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.common.util.threads.CloseableExecutorService;
import org.apache.sshd.common.util.threads.ExecutorServiceCarrier;
import org.apache.sshd.common.util.threads.ThreadUtils;
import org.junit.jupiter.api.Test;

class SshThreadsTest {
    @Test
    void aReadThatCompletesAfterTheCloseIsStillHandled() throws Exception {
        var io = SshThreads.io().create(new SshClient());
        // This is what MINA hands to the JDK.
        CloseableExecutorService executor = ThreadUtils.noClose(((ExecutorServiceCarrier) io).getExecutorService());
        io.close();

        assertThat(executor.isShutdown()).isTrue();
        assertThat(CompletableFuture.supplyAsync(() -> "handled", executor).get())
                .isEqualTo("handled");
    }
}
