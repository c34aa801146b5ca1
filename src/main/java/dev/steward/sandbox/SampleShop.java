package dev.steward.sandbox;

import dev.steward.archive.Repository;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.Selection;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** A shop that was backed up last night, and has lost a table and some rows since. */
public final class SampleShop {
    static final String BACKUP = "last-night";
    static final String NATIVE_BACKUP = "last-week.tar.zst";

    private static final TableName ALREADY_DROPPED = new TableName("shop", "coupons");

    /** The table that the user may have dropped, to try a backup of their own. */
    public static final TableName EXPENDABLE = new TableName("shop", "reviews");

    /** The table that a wrong DELETE has hit. */
    public static final TableName DAMAGED = new TableName("shop", "order_items");

    private SampleShop() {}

    static void create(Server server, Path backups, Clock clock, Job job) {
        Session session = server.session(job);
        SampleFiles.run("shop.sql", session);
        SampleFiles.run("cdc.sql", session);
        var lastNight = new BackupMaker(Clock.offset(clock, Duration.ofHours(-9)));
        var selection = new Selection(List.of("shop", "analytics"), List.of(), true);
        var request =
                new BackupRequest(Repository.inFolder(backups), BACKUP, selection, Selection.EVERYTHING, Set.of());
        lastNight.make(server, request, job);
        backUpOnServer(session, backups, clock.instant().minus(Duration.ofDays(7)));
        drop(session, ALREADY_DROPPED);
        SampleFiles.run("accident.sql", session);
    }

    /** A backup never counts as newer than its file, so the file's time makes it last week's. */
    private static void backUpOnServer(Session session, Path backups, Instant time) {
        session.patiently().execute(Sql.of("BACKUP DATABASE shop TO Disk('backups', ?)", NATIVE_BACKUP));
        String disk = session.first(
                        Sql.of("SELECT path FROM system.disks WHERE name = 'backups'"), row -> row.string("path"))
                .orElseThrow();
        Path copy = backups.resolve(NATIVE_BACKUP);
        LocalFiles.write(copy, out -> Files.copy(Path.of(disk, NATIVE_BACKUP), out));
        try {
            Files.setLastModifiedTime(copy, FileTime.from(time));
        } catch (IOException e) {
            throw new FileFailure("write", copy, e);
        }
    }

    /** Drops with SYNC, so that only a backup can bring the table back. */
    static void drop(Session session, TableName table) {
        session.execute(Sql.of("DROP TABLE IF EXISTS ? SYNC", table));
    }
}
