package dev.steward.cli;

import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The two arguments that name one backup. */
final class BackupArguments {
    static final String REPO_HELP =
            "A folder, s3://bucket/prefix or sftp://user@host/path that holds backups, or saved:NAME.";

    @Parameters(index = "0", paramLabel = "REPO", description = REPO_HELP)
    String location = "";

    @Parameters(index = "1", paramLabel = "NAME", description = "The name of the backup.")
    String name = "";

    @Mixin
    BaseOptions bases = new BaseOptions();

    Repository repository(Invocation invocation) {
        return bases.repository(location, invocation);
    }

    Backup open(Invocation invocation) {
        return repository(invocation).open(name, invocation.job());
    }
}
