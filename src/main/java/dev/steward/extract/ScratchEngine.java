package dev.steward.extract;

import static java.util.stream.Collectors.joining;

import dev.steward.archive.DataPart;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.engine.Engine;
import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import dev.steward.rows.LosslessSettings;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.LocalFiles;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** An embedded engine for one piece of work. Closing it removes all that it held. */
public final class ScratchEngine implements AutoCloseable {
    /** For tables of Steward's own. No backup has a database of this name. */
    private static final String DATABASE = "_system";

    /** Otherwise a folder named like note=x would give that value to each row in the files below it, and a.zip::b would mean an archive. */
    private static final Map<String, String> PLAIN_PATHS =
            Map.of("use_hive_partitioning", "0", "allow_archive_path_syntax", "0");

    private static final String ANNOUNCED = "announced";

    /** How many parts a restore keeps unpacked at a time. */
    static final int PARTS_AT_ONCE = 3;

    private final ScratchSpace space;
    private final Path folder;
    private final Semaphore roomForParts = new Semaphore(PARTS_AT_ONCE);
    private final AtomicLong announced = new AtomicLong();
    private final Queue<DataPart> announcedParts = new ConcurrentLinkedQueue<>();
    private @Nullable Engine engine;
    private @Nullable Server server;
    private volatile String timeZone = "";

    ScratchEngine(ScratchSpace space, Path folder) {
        this.space = space;
        this.folder = folder;
    }

    public static TableName newTable() {
        return new TableName(DATABASE, "t" + UUID.randomUUID().toString().replace("-", ""));
    }

    /** Fetches the engine if this machine lacks it, so that this cannot fail later. */
    public void prepare(long bytes, String purpose, Job job) {
        space.requireRoom(bytes + announced.get(), purpose);
        space.library().locate(job);
    }

    /**
     * Has the engine read and convert times as the user's server does. The first zone that is not empty counts. Mutations follow it
     * only if the engine has yet to start.
     */
    public void followZone(String ofServer) {
        if (timeZone.isEmpty()) {
            timeZone = ofServer;
        }
    }

    public synchronized Session session(Job job) {
        if (server == null) {
            // Unwatched, because it would restart the progress bar of the work that waits for it.
            engine = Engine.startScratch(space.library().locate(job), folder, timeZone, Job.unwatched());
            server = Server.connect(engine.settings(), Server.Access.READ_WRITE, Job.unwatched());
            server.session(Job.unwatched()).execute(Sql.of("CREATE DATABASE ?", Sql.name(DATABASE)));
        }
        return server.session(job).preferring(PLAIN_PATHS).preferring(Map.of("session_timezone", timeZone));
    }

    /** Call it before {@link #prepare}, which then counts the room that the part may take. */
    void announce(DataPart part) {
        announcedParts.add(part);
        announced.addAndGet(part.announce(folder.resolve(ANNOUNCED)));
    }

    Semaphore roomForParts() {
        return roomForParts;
    }

    Path newFile() {
        return folder.resolve(UUID.randomUUID().toString());
    }

    /** What follows FROM, for a file in this engine's folder. A name that ends in .zst means a compressed file, and a star matches several. */
    Sql reading(Path file, String format, String structure) {
        // The engine takes these characters for a pattern, and cannot escape them. A question mark matches any of them.
        String own = folder.toAbsolutePath().toString().replaceAll("[*{}]", "?");
        return Sql.of("file(?, ?, ?)", own + File.separator + folder.relativize(file), format, structure);
    }

    /**
     * Keeps the result of a query on this machine's disk. It does not wait for the engine to start.
     *
     * @param from all that follows FROM
     * @param columns their types by their names
     * @return what follows FROM in the engine's queries
     */
    public Sql keep(Sql from, Map<String, String> columns, Session server) {
        Path file = folder.resolve(UUID.randomUUID() + ".zst");
        try (OutputStream out = LocalFiles.create(file)) {
            LosslessSettings.reading(server)
                    .copyOut(
                            List.copyOf(columns.keySet()),
                            from,
                            out,
                            rows -> server.job().advance(0));
        } catch (IOException e) {
            throw new FileFailure("write", file, e);
        }
        return reading(
                file,
                "Native",
                columns.entrySet().stream()
                        .map(column -> Quote.name(column.getKey()) + " " + column.getValue())
                        .collect(joining(", ")));
    }

    @Override
    public synchronized void close() {
        Optional.ofNullable(server).ifPresent(Server::close);
        Optional.ofNullable(engine).ifPresent(Engine::discard);
        server = null;
        engine = null;
        announcedParts.forEach(part -> part.withdraw(folder.resolve(ANNOUNCED)));
        announcedParts.clear();
        LocalFiles.deleteTree(folder);
    }
}
