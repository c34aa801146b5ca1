package dev.steward.cli;

import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** What a backup may leave out. */
final class OmissionOptions {
    @Option(names = "--exclude", paramLabel = "D.T", description = "Leave an object out. May be repeated.")
    List<String> excluded = new ArrayList<>();

    @Option(
            names = "--allow-incomplete",
            description = "Succeed even if some rows cannot be saved. The backup records which.")
    boolean allowIncomplete;

    List<TableName> excluded() {
        return excluded.stream().map(TableName::parse).toList();
    }
}
