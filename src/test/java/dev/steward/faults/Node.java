package dev.steward.faults;

import static dev.steward.testing.Waiting.eventually;

import dev.steward.engine.ShardEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A real engine behind a gate, and the clients that write to it. */
final class Node implements AutoCloseable {
    /** A table is staged, or rows are copied for an undo, only after the snapshot has been taken. */
    private static final Pattern AFTER_SNAPSHOT =
            Pattern.compile("`_aside_\\w+` UUID|TO `_steward`.`_restored_|FORMAT Native|DETACH TABLE|RESTORE TABLE");

    final ShardEngine engine;
    final Gate gate;
    private volatile Writers writers;
    private volatile Runnable afterEachRequest = () -> {};
    private boolean started;
    private boolean killed;

    Node(Path folder) throws IOException {
        engine = new ShardEngine(folder);
        gate = new Gate(() -> engine.settings().port(), fault -> refusal(fault == Fault.FULL_REMOTE_DISK ? 243 : 241));
        gate.watcher = this::showWriters;
    }

    void start(String configuration) {
        if (!started) {
            engine.start(configuration);
            started = true;
        }
    }

    void beginRound() {
        killed = false;
        stopWriters();
    }

    /** They write during each further command of this round. */
    Writers startWriters(List<Long> values) {
        writers = new Writers(values);
        return writers;
    }

    /** In the place of writers that run by themselves. */
    void writeAfterEachRequest(Runnable writing) {
        afterEachRequest = writing;
    }

    void stopWriters() {
        writers = null;
        afterEachRequest = () -> {};
    }

    boolean wasKilled() {
        return killed;
    }

    /** Waits until all that a command has set off has come to rest. */
    void settle(boolean afterKill) {
        if (!started) {
            return;
        }
        eventually().until(gate::isIdle);
        Optional.ofNullable(writers).ifPresent(Writers::stop);
        if (afterKill) {
            killed = true;
            engine.close();
            engine.start();
        }
        eventually()
                .alias("no query runs on")
                .until(() -> engine.ask("SELECT count() FROM system.processes WHERE startsWith(query_id, 'steward-')")
                        .equals("(1)"));
        eventually()
                .alias("the server's own backups and restores end")
                .until(() -> engine.ask("SELECT 1 FROM system.backups WHERE status IN ('CREATING_BACKUP', 'RESTORING')")
                        .isEmpty());
    }

    @Override
    public void close() throws IOException {
        gate.close();
        if (started) {
            engine.close();
        }
    }

    private Runnable showWriters(String request) {
        Writers current = writers;
        if (current == null) {
            return afterEachRequest;
        }
        if (AFTER_SNAPSHOT.matcher(request).find()) {
            current.start(engine.server());
        }
        return request.contains("EXCHANGE TABLES") ? current.hold() : () -> {};
    }

    private static String refusal(int code) {
        return Rig.reply(
                500, "X-ClickHouse-Exception-Code: " + code + "\r\n", "Code: " + code + ". DB::Exception: Injected.");
    }
}
