package dev.steward.cli;

import dev.steward.backup.Selection;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The databases and tables that a command works on. */
final class SelectionOptions {
    @Option(
            names = "--database",
            paramLabel = "D",
            description = "Only this database. May be repeated. Default: all databases.")
    List<String> databases = new ArrayList<>();

    @Option(names = "--table", paramLabel = "D.T", description = "Only this table. May be repeated.")
    List<String> tables = new ArrayList<>();

    Selection selection(boolean withGlobals) {
        return new Selection(databases, tables.stream().map(TableName::parse).toList(), withGlobals);
    }
}
