package dev.steward.cli;

import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.ClusterChoice;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Journal;
import dev.steward.restore.recovery.AsidePlans;
import dev.steward.restore.recovery.AsideTable;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "aside",
        addMethodSubcommands = false,
        description = "Manage the tables that restores and undos have set aside.")
record AsideCommands(Invocation invocation, Output output) {
    private static final String NAME_HELP = "A set-aside table, as aside list names it.";

    @Command(name = "list", description = "List the set-aside tables with their sizes, newest first.")
    void list(@Mixin ClusterOptions cluster) {
        Journal.Contents journal = invocation.journal().read();
        var nodes = new IdentityHashMap<AsideTable, String>();
        var all = new ArrayList<AsideTable>();
        AsideTable.byNode(journal, cluster.choice(output), invocation.server(), invocation.job())
                .forEach((node, tables) -> {
                    all.addAll(tables);
                    tables.forEach(table -> nodes.put(table, node.name()));
                });
        var listing = new TextTable<>(all, "Nothing is set aside.")
                .left("TABLE", AsideTable::name)
                .left("WHAT", AsideTable::inWords)
                .right("ROWS", AsideTable::rowsInWords)
                .right("SIZE", AsideTable::sizeInWords)
                .left("STATE", table -> table.open() ? "open" : "closed")
                .left(
                        "ENTRY",
                        table -> table.entry().wholeId() + (cluster.name == null ? "" : " on " + nodes.get(table)));
        output.list(listing, table -> json(table, cluster.name == null ? null : nodes.get(table)));
        journal.damage().ifPresent(Failure::raise);
    }

    @Command(name = "open", description = "Attach a set-aside table, so that its rows can be read.")
    void open(
            @Parameters(paramLabel = "D.T", description = NAME_HELP) String table,
            @Option(
                            names = "--accept-loss",
                            description = "Open the table even if that lets users bypass a row policy.")
                    boolean acceptLoss) {
        invocation.carryOut(plans(acceptLoss).open(named(List.of(table)).get(0)));
    }

    @Command(name = "close", description = "Detach a set-aside table again, so that no query can read it.")
    void close(@Parameters(paramLabel = "D.T", description = NAME_HELP) String table) {
        invocation.carryOut(plans(false).close(named(List.of(table)).get(0)));
    }

    @Command(name = "purge", description = "Drop set-aside tables. This cannot be undone.")
    void purge(
            @Parameters(paramLabel = "D.T", arity = "1..*", description = NAME_HELP) List<String> tables,
            @Option(
                            names = "--accept-loss",
                            description = "Drop them even if a materialized view may process an insert meanwhile.")
                    boolean acceptLoss,
            @Mixin ClusterOptions cluster) {
        ClusterChoice whole = cluster.choice(output);
        Set<TableName> names = tables.stream().map(TableName::parse).collect(toSet());
        AsidePlans plans = plans(acceptLoss);
        invocation.carryOut(whole == null ? plans.purge(named(tables)) : plans.purge(names, whole));
    }

    private AsidePlans plans(boolean acceptLoss) {
        return new AsidePlans(invocation.journal().read(), acceptLoss, invocation.server(), invocation.job());
    }

    private List<AsideTable> named(List<String> tables) {
        List<AsideTable> all = AsideTable.all(invocation.journal().read(), invocation.session());
        return tables.stream()
                .map(TableName::parse)
                .distinct()
                .map(name -> all.stream()
                        .filter(table -> table.name().equals(name))
                        .findFirst()
                        .orElseThrow(() -> new Refusal(
                                name + " is not a table that Steward has set aside.",
                                Remedy.of("Give the name from the TABLE column of the list.", Action.SHOW_ASIDE))))
                .toList();
    }

    private static JsonObject json(AsideTable table, @Nullable String node) {
        return JsonObject.naming(table.name())
                .put("former_database", table.formerName().database())
                .put("former_name", table.formerName().table())
                .put("content", table.content().name().toLowerCase(Locale.ROOT))
                .put("open", table.open())
                .put("rows", table.rows() == AsideTable.UNKNOWN ? null : table.rows())
                .put("bytes", table.bytes() == AsideTable.UNKNOWN ? null : table.bytes())
                .put("node", node)
                .put("journal_entry", table.entry().wholeId());
    }
}
