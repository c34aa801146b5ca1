package dev.steward.cli;

import dev.steward.failure.BadInput;
import dev.steward.json.JsonWriter;
import dev.steward.restore.undrop.DroppedTable;
import dev.steward.restore.undrop.Undrop;
import dev.steward.sql.TableName;
import dev.steward.text.Times;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "undrop",
        description = "List the dropped tables that the server can still bring back, or bring one back.")
final class UndropCommand implements Runnable {
    @Parameters(paramLabel = "D.T", arity = "0..1", description = "The table.")
    @Nullable
    String table;

    @Option(
            names = "--database",
            paramLabel = "D",
            description = "Bring back all tables of this database, and create the database if it is missing.")
    @Nullable
    String database;

    private final Invocation invocation;
    private final Output output;

    UndropCommand(Invocation invocation, Output output) {
        this.invocation = invocation;
        this.output = output;
    }

    @Override
    public void run() {
        if (table != null && database != null) {
            throw new BadInput("Give either a table or --database.", "See steward undrop --help.");
        }
        if (database != null) {
            invocation.carryOut(Undrop.database(database, invocation.server(), invocation.job()));
            return;
        }
        if (table != null) {
            invocation.carryOut(Undrop.table(TableName.parse(table), invocation.server(), invocation.job()));
            return;
        }
        List<DroppedTable> all = DroppedTable.all(invocation.session());
        output.result(
                () -> JsonWriter.array(
                        all,
                        dropped -> JsonWriter.object()
                                .put("database", dropped.name().database())
                                .put("table", dropped.name().table())
                                .put("uuid", dropped.uuid().toString())
                                .put("seconds_left", dropped.timeLeft().toSeconds())),
                () -> new TextTable<>(all)
                        .left("TABLE", dropped -> dropped.name().toString())
                        .left("ENGINE", DroppedTable::engine)
                        .right("TIME LEFT", dropped -> Times.span(dropped.timeLeft()))
                        .orElse("The server shows no dropped table that it can bring back."));
    }
}
