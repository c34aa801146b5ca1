package dev.steward.benchmark;

import dev.steward.testing.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

record StewardTool(Bench bench) implements BackupTool {
    @Override
    public String name() {
        return "Steward";
    }

    @Override
    public double backUp(Saved backup) throws IOException, InterruptedException {
        String content = switch (backup.content()) {
            case SCHEMA -> "";
            case ROWS -> " --rows";
            case INCREMENT -> " --incremental";
        };
        return run(
                "backup create %s --no-globals --name " + backup.name() + " --database " + backup.database() + content,
                backup);
    }

    @Override
    public double restore(Saved backup, String table) throws IOException, InterruptedException {
        return run(
                "restore %s " + backup.name() + (table.isEmpty() ? "" : " --table " + backup.database() + "." + table),
                backup);
    }

    private double run(String command, Saved backup) throws IOException, InterruptedException {
        Path key = Files.writeString(bench.folder.resolve("key"), KEY);

        var arguments = new ArrayList<>(List.of(command.formatted("s3://" + backup.bucket() + "/" + backup.prefix())
                .split(" ", -1)));
        arguments.addAll(List.of("--s3-endpoint", S3Server.endpoint(), "--key-file", key.toString()));
        return bench.command(
                Map.of(
                        "AWS_CA_BUNDLE",
                        "",
                        "AWS_ACCESS_KEY_ID",
                        S3Server.ACCESS_KEY,
                        "AWS_SECRET_ACCESS_KEY",
                        S3Server.SECRET_KEY.reveal()),
                arguments);
    }
}
