package dev.steward.cli;

import dev.steward.restore.RestorePlanner;
import dev.steward.restore.RestoreRequest;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Create tables, views or dictionaries that the server lacks from a backup.")
final class RestoreCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "REPO", description = BackupCommands.REPO_HELP)
    String location = "";

    @Parameters(index = "1", paramLabel = "NAME", description = "The backup.")
    String name = "";

    @Option(names = "--table", paramLabel = "D.T", required = true, description = "What to restore. May be repeated.")
    List<String> tables = new ArrayList<>();

    @Option(names = "--schema-only", description = "Leave the rows of a backup that has some.")
    boolean schemaOnly;

    @Option(names = "--allow-incomplete", description = "Use a backup that did not finish.")
    boolean allowIncomplete;

    private final Invocation invocation;

    RestoreCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        List<TableName> names = tables.stream().map(TableName::parse).toList();
        var request =
                new RestoreRequest(invocation.repository(location).open(name), names, schemaOnly, allowIncomplete);
        invocation.carryOut(RestorePlanner.plan(request, invocation.connection().server(), invocation.job()));
    }
}
