package dev.steward.benchmark;

import dev.steward.profile.ConnectionSettings;
import dev.steward.testing.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.ArrayList;
import java.util.List;

/** Yandex's ch-backup, with its default settings. It makes an increment of every backup that has an earlier one beside it. */
record ChBackupTool(Bench bench, Path program) implements BackupTool {
    @Override
    public String name() {
        return "ch-backup";
    }

    @Override
    public double backUp(Saved backup) throws IOException, InterruptedException {
        return run(backup, List.of("backup", "--name", backup.name(), "--databases", backup.database()));
    }

    @Override
    public double restore(Saved backup, String table) throws IOException, InterruptedException {
        // With this file, ch-backup would skip the parts that it has restored before.
        Files.deleteIfExists(bench.folder.resolve("ch-backup.json"));
        return run(
                backup,
                table.isEmpty()
                        ? List.of("restore", backup.name())
                        : List.of(
                                "restore",
                                backup.name(),
                                "--table-included-patterns",
                                backup.database() + "." + table));
    }

    private double run(Saved backup, List<String> arguments) throws IOException, InterruptedException {
        Path data = bench.folder.resolve("engine/data");
        PosixFileAttributes owner = Files.readAttributes(data, PosixFileAttributes.class);
        ConnectionSettings server = bench.engine.settings();
        Path settings = Files.writeString(bench.folder.resolve("ch-backup.yml"), """
        clickhouse: {host: 127.0.0.1, port: %3$d, clickhouse_user: %4$s, clickhouse_password: "%5$s", user: %6$s, group: %7$s,
          data_path: "%2$s", metadata_path: "%2$s/metadata", tmp_path: "%2$s/ch-backup", config_dir: "%1$s", preprocessed_config_path: "%1$s/server.xml"}
        main: {user: %6$s, group: %7$s, working_dir: "%1$s", drop_privileges: false}
        loguru: {logs_directory: "%1$s/ch-backup-logs"}
        backup: {path_root: %8$s, restore_context_path: "%1$s/ch-backup.json"}
        storage: {credentials: {endpoint_url: "%9$s", bucket: %10$s, access_key_id: %11$s, secret_access_key: %12$s}}
        encryption: {key: %13$s}
        """.formatted(
                        bench.folder,
                        data,
                        server.port(),
                        server.user(),
                        server.password().reveal(),
                        owner.owner().getName(),
                        owner.group().getName(),
                        backup.prefix(),
                        S3Server.endpoint(),
                        backup.bucket(),
                        S3Server.ACCESS_KEY,
                        S3Server.SECRET_KEY.reveal(),
                        KEY));
        Files.writeString(bench.folder.resolve("server.xml"), "<clickhouse><path/></clickhouse>");
        var command = new ArrayList<>(List.of(program.toString(), "--config", settings.toString()));
        command.addAll(arguments);
        command.add(backup.content() == Content.SCHEMA ? "--schema" : "--data");
        return bench.peer(command);
    }
}
