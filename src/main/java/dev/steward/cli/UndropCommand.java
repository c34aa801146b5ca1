package dev.steward.cli;

import dev.steward.failure.BadInput;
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
        } else if (table != null) {
            invocation.carryOut(Undrop.table(TableName.parse(table), invocation.server(), invocation.job()));
        } else {
            list();
        }
    }

    private void list() {
        List<DroppedTable> all = DroppedTable.all(invocation.session());
        var listing = new TextTable<>(all, "The server shows no dropped table that it can bring back.")
                .left("TABLE", DroppedTable::name)
                .left("ENGINE", DroppedTable::engine)
                .right("TIME LEFT", dropped -> Times.span(dropped.timeLeft()));
        output.list(
                listing,
                dropped -> JsonObject.naming(dropped.name())
                        .put("uuid", dropped.uuid())
                        .put("seconds_left", dropped.timeLeft().toSeconds()));
    }
}
