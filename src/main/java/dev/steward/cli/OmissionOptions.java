package dev.steward.cli;

import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** What a backup may go without. */
final class OmissionOptions {
    @Option(names = "--exclude", paramLabel = "D.T", description = "Leave an object out. May be repeated.")
    List<String> excluded = new ArrayList<>();

    @Option(names = "--allow-incomplete", description = "Accept rows that cannot be saved. The backup names them.")
    boolean allowIncomplete;

    List<TableName> excluded() {
        return excluded.stream().map(TableName::parse).toList();
    }
}
