package dev.steward.sandbox;

import dev.steward.archive.Repository;
import dev.steward.backup.BackupMaker;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.Selection;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** A shop that was backed up last night, and has lost a table since. */
public final class SampleShop {
    static final String BACKUP = "last-night";

    private static final TableName ALREADY_DROPPED = new TableName("shop", "coupons");

    /** The table that the user may have dropped, to try a backup of their own. */
    public static final TableName EXPENDABLE = new TableName("shop", "reviews");

    private SampleShop() {}

    static void create(Server server, Path backups, Clock clock, Job job) {
        Session session = server.session(job);
        SampleFiles.run("shop.sql", session);
        SampleFiles.run("cdc.sql", session);
        var lastNight = new BackupMaker(Clock.offset(clock, Duration.ofHours(-9)));
        lastNight.make(
                server,
                new BackupRequest(
                        Repository.inFolder(backups),
                        BACKUP,
                        new Selection(List.of("shop", "analytics"), List.of(), true),
                        Selection.EVERYTHING,
                        Set.of()),
                job);
        drop(session, ALREADY_DROPPED);
    }

    /** Drops with SYNC, so that only a backup can bring the table back. */
    static void drop(Session session, TableName table) {
        session.execute(Sql.of("DROP TABLE IF EXISTS ? SYNC", table));
    }
}
