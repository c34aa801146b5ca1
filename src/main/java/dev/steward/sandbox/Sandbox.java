package dev.steward.sandbox;

import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.engine.EngineLibrary;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.LockFile;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * This process's use of the sandbox. The first process to open it hosts the engine and later ones join as guests. It
 * stays open until {@link #close}, so a process needs only one of these.
 */
public final class Sandbox {
    private final SandboxFolder folder;
    private final EngineLibrary library;
    private final Clock clock;
    private @Nullable Engine hosted;
    private @Nullable LockFile membership;

    public Sandbox(Path folder, EngineLibrary library, Clock clock) {
        this.folder = new SandboxFolder(folder);
        this.library = library;
        this.clock = clock;
    }

    /** The folder with the sample backup. */
    public Path backups() {
        return folder.backups();
    }

    /** Starts or joins the sandbox, and says how to connect to it. */
    public synchronized ConnectionSettings open(Job job) {
        job.begin("Opening the sandbox");
        return folder.startStopLock(job).during(() -> {
            if (hosted != null && hosted.isRunning()) {
                return rejoin(hosted.settings(), job);
            }
            leave();
            Optional<LockFile> hostLock = folder.tryHostLock();
            membership = hostLock.orElseGet(() -> folder.guestLock(job));
            try {
                return hostLock.isPresent() ? host(job) : folder.published();
            } catch (RuntimeException e) {
                leave();
                throw e;
            }
        });
    }

    /** Discards the sandbox's data; the next opening makes the sample afresh. */
    public synchronized void reset(Job job) {
        job.begin("Resetting the sandbox");
        folder.startStopLock(job).during(() -> {
            if (hosted != null && folder.hasGuests()) {
                throw inUse();
            }
            leave();
            folder.tryHostLock().orElseThrow(Sandbox::inUse).during(folder::erase);
        });
    }

    /** Drops {@link SampleShop#EXPENDABLE}, as a careless colleague might. */
    public void stageAccident(Job job) {
        try (Server server = connect(open(job), job)) {
            SampleShop.drop(server.session(job), SampleShop.EXPENDABLE);
        }
    }

    /** A host first waits for its guests, unless the job is cancelled: the engine cannot outlive it. */
    public synchronized void close(Job job) {
        job.begin("Closing the sandbox");
        try {
            while (hosted != null && !folder.startStopLock(job).during(this::leaveIfAlone)) {
                job.describe("Waiting for another Steward that is using the sandbox");
                job.pause();
            }
        } catch (Cancelled impatient) {
            // The guests lose their connection, and can open the sandbox again.
        } finally {
            leave();
        }
    }

    private boolean leaveIfAlone() {
        boolean alone = !folder.hasGuests();
        if (alone) {
            leave();
        }
        return alone;
    }

    private ConnectionSettings host(Job job) {
        Path engineLibrary = library.locate(job);
        boolean filled = folder.isFilled();
        if (!filled) {
            folder.erase();
        }
        Engine engine = Engine.start(engineLibrary, folder.engine(), List.of(), job);
        hosted = engine;
        try (Server server = connect(engine.settings(), job)) {
            if (!filled) {
                job.begin("Making the sample data");
                SamplePipelines.create(server.session(job), clock.instant());
                SampleShop.create(server, folder.backups(), clock, job);
                LocalFiles.deleteTree(folder.fillingMark());
            }
            SampleLocks.placeAll(server.session(job));
        }
        folder.publish(engine.settings());
        return engine.settings();
    }

    /** Only the host does this: a guest would change the locks under a plan that the host has open. */
    private static ConnectionSettings rejoin(ConnectionSettings settings, Job job) {
        try (Server server = connect(settings, job)) {
            SampleLocks.renewAged(server.session(job));
        }
        return settings;
    }

    private void leave() {
        if (hosted != null) {
            hosted.close();
            hosted = null;
            folder.withdraw();
        }
        if (membership != null) {
            membership.close();
            membership = null;
        }
    }

    private static Server connect(ConnectionSettings settings, Job job) {
        return Server.connect(settings, Server.Access.READ_WRITE, job);
    }

    private static Refusal inUse() {
        return new Refusal(
                "Another Steward is using the sandbox.", "Close the other Steward, and then reset the sandbox.");
    }
}
