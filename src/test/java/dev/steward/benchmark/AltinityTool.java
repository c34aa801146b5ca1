package dev.steward.benchmark;

import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.storage.LocalFiles;
import dev.steward.testing.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Altinity's clickhouse-backup, in its default format. It cannot encrypt. */
record AltinityTool(Bench bench, Path program) implements BackupTool {
    AltinityTool {
        bench.run("SYSTEM START LISTEN TCP");
        // The tool writes into this folder, which only a whole server makes.
        LocalFiles.write(bench.folder.resolve("engine/data/flags/none"), out -> {});
    }

    @Override
    public String name() {
        return "clickhouse-backup";
    }

    @Override
    public double backUp(Saved backup) throws IOException, InterruptedException {
        return run(
                backup,
                "create_remote",
                "*",
                backup.base().isEmpty() ? List.of() : List.of("--diff-from-remote=" + backup.base()));
    }

    @Override
    public double restore(Saved backup, String table) throws IOException, InterruptedException {
        return run(backup, "restore_remote", table.isEmpty() ? "*" : table, List.of());
    }

    private double run(Saved backup, String verb, String tables, List<String> options)
            throws IOException, InterruptedException {
        long port = bench.server
                .session(Job.unwatched())
                .number(Sql.of("SELECT toInt64(getServerPort('tcp_port')) AS port"));
        Path settings = Files.writeString(bench.folder.resolve("altinity.yml"), """
        general: {remote_storage: s3, log_level: error, retries_on_failure: 0, rbac_backup_always: false}
        clickhouse: {host: 127.0.0.1, port: %d, username: default, config_dir: "%s", timeout: 4h}
        s3: {endpoint: "%s", bucket: %s, path: %s, access_key: %s, secret_key: %s, force_path_style: true, disable_ssl: true, acl: ""}
        """.formatted(
                        port,
                        bench.folder,
                        S3Server.endpoint(),
                        backup.bucket(),
                        backup.prefix(),
                        S3Server.ACCESS_KEY,
                        S3Server.SECRET_KEY.reveal()));
        var command = new ArrayList<>(List.of(
                program.toString(), "-c", settings.toString(), verb, "--tables=" + backup.database() + "." + tables));
        command.addAll(options);
        if (backup.content() == Content.SCHEMA) {
            command.add("--schema");
        }
        command.add(backup.name());
        double seconds = bench.peer(command);
        // Otherwise a restore would use the copy on the server's disk, and not the one in S3.
        LocalFiles.deleteTree(bench.folder.resolve("engine/data/backup"));
        return seconds;
    }
}
