package dev.steward.benchmark;

import dev.steward.engine.Engine;
import dev.steward.engine.EngineDisk;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.S3Server;
import dev.steward.testing.TestServers;
import java.nio.file.Path;
import java.util.List;

/** The server's own BACKUP and RESTORE, without encryption. */
record ServerTool(Bench bench) implements BackupTool {
    /** The embedded engine cannot back up to {@code S3(…)}, so it gets a disk that is the bucket. */
    static Engine startOn(String bucket, Path folder) {
        EngineDisk disk = S3Server.disk("bucket", bucket);
        return Engine.start(TestServers.library(), folder, List.of(), disk, Job.unwatched());
    }

    @Override
    public String name() {
        return "BACKUP";
    }

    @Override
    public double backUp(Saved backup) {
        Sql settings = backup.content() == Content.SCHEMA
                ? Sql.of(" SETTINGS structure_only = 1")
                : backup.base().isEmpty()
                        ? Sql.of("")
                        : Sql.of(" SETTINGS base_backup = ?", placeOf(backup, backup.base()));
        return timed(Sql.of(
                "BACKUP DATABASE ? TO ??", Sql.name(backup.database()), placeOf(backup, backup.name()), settings));
    }

    @Override
    public double restore(Saved backup, String table) {
        Sql what = table.isEmpty()
                ? Sql.of("DATABASE ?", Sql.name(backup.database()))
                : Sql.of("TABLE ?", new TableName(backup.database(), table));
        return timed(Sql.of("RESTORE ? FROM ?", what, placeOf(backup, backup.name())));
    }

    private static Sql placeOf(Saved backup, String name) {
        return Sql.of("Disk('bucket', ?)", backup.prefix() + "/" + name);
    }

    private double timed(Sql statement) {
        long start = System.nanoTime();
        bench.server.session(Job.unwatched()).patiently().ask(statement, row -> true);
        return (System.nanoTime() - start) / 1e9;
    }
}
