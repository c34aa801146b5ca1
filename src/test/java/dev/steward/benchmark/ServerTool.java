package dev.steward.benchmark;

import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.S3Server;

/** The server's own BACKUP and RESTORE, without encryption. */
record ServerTool(Bench bench) implements BackupTool {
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
        return Sql.of(
                "S3(?, ?, ?)",
                String.join("/", S3Server.endpoint(), backup.bucket(), backup.prefix(), name),
                S3Server.ACCESS_KEY,
                S3Server.SECRET_KEY.reveal());
    }

    private double timed(Sql statement) {
        long start = System.nanoTime();
        bench.server.session(Job.unwatched()).patiently().ask(statement, row -> true);
        return (System.nanoTime() - start) / 1e9;
    }
}
