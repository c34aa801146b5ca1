package dev.steward.cli;

import dev.steward.archive.Backup;
import picocli.CommandLine.Parameters;

/** The two arguments that name one backup. */
final class BackupArguments {
    static final String REPO_HELP = "A folder or s3://bucket/prefix with one sub-folder per backup, or saved:NAME.";

    @Parameters(index = "0", paramLabel = "REPO", description = REPO_HELP)
    String location = "";

    @Parameters(index = "1", paramLabel = "NAME", description = "The name of the backup.")
    String name = "";

    Backup open(Invocation invocation) {
        return invocation.repository(location).open(name);
    }
}
