package dev.steward.cli;

import dev.steward.failure.BadInput;
import dev.steward.restore.undrop.DroppedTable;
import dev.steward.restore.undrop.Undrop;
import dev.steward.sql.TableName;
import dev.steward.text.Times;
import java.util.ArrayList;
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

    @Option(
            names = "--views-from",
            paramLabel = "REPO",
            description =
                    "Look for the tables' materialized views in this repository. Repeatable. Default: the saved repositories, and those of schedules.")
    List<String> viewsFrom = new ArrayList<>();

    @Option(
            names = "--without-views",
            description =
                    "Bring back only the tables. Their materialized views miss all inserts until you create them again.")
    boolean withoutViews;

    @Option(
            names = "--accept-loss",
            description = "Go ahead even if some materialized views cannot come back, as the refusal describes.")
    boolean acceptLoss;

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
        if (withoutViews && !viewsFrom.isEmpty()) {
            throw new BadInput("Give either --views-from or --without-views.", "See steward undrop --help.");
        }
        if (database != null) {
            invocation.carryOut(undrop().database(database, invocation.server(), invocation.job())
                    .plan());
        } else if (table != null) {
            invocation.carryOut(undrop().table(TableName.parse(table), invocation.server(), invocation.job())
                    .plan());
        } else {
            list();
        }
    }

    /** The repositories are searched in the background, so opening them asks no questions. */
    private Undrop undrop() {
        var searched = new SearchedRepositories(invocation, invocation::repositoryWithoutAsking);
        return new Undrop(
                invocation.workbench().journal(),
                withoutViews ? List.of() : searched.at(viewsFrom),
                withoutViews || acceptLoss);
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
