package dev.steward.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.ingest.health.Duplicates;
import dev.steward.ingest.health.ScanLimits;
import dev.steward.ingest.health.ScanResult;
import dev.steward.ingest.remedy.CurrentRows;
import dev.steward.ingest.remedy.MergePlanner;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.CdcTables;
import dev.steward.journal.Plan;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ingest",
        addMethodSubcommands = false,
        description = "Check the tables that CDC tools write, and set up their user.")
record IngestCommands(Invocation invocation, Output output) {

    private static final String TABLE_HELP = "The table.";

    /** The limits of a scan on the server. */
    static final class Scanning {
        @Option(
                names = "--max-memory",
                paramLabel = "BYTES",
                description = "The server's memory limit for the scan of one table. Default: 2 GB.")
        long memory = ScanLimits.DEFAULT.memory();

        @Option(
                names = "--exact-rows",
                paramLabel = "N",
                description = "Count exactly up to N rows, and estimate for a larger table. Default: a billion.")
        long exactRows = ScanLimits.DEFAULT.exactRows();

        ScanLimits limits() {
            return new ScanLimits(memory, exactRows, ScanLimits.DEFAULT.rangeRows());
        }
    }

    @Command(name = "list", description = "List the CDC tables, without reading their rows.")
    void list() {
        output.list(HealthText.listing(CdcTables.all(invocation.session())), HealthText::json);
    }

    @Command(name = "check", description = "Count duplicates and tombstones, in one table or in all.")
    void check(
            @Parameters(paramLabel = "D.T", arity = "0..1", description = "The table. Default: every CDC table.")
                    @Nullable
                    String table,
            @Mixin Scanning scanning) {
        ScanLimits limits = scanning.limits();
        List<CdcTable> tables = table == null ? CdcTables.all(invocation.session()) : List.of(named(table));
        if (invocation.isDryRun()) {
            output.result(
                    () -> tables.stream().map(HealthText::json).toList(),
                    () -> tables.stream()
                            .map(each -> each.name() + ": " + limits.costOf(each))
                            .collect(joining("\n")));
            return;
        }
        List<ScanResult> outcomes = ScanResult.ofAll(tables, invocation.server(), limits, invocation.job());
        output.result(
                () -> outcomes.stream().map(HealthText::json).toList(),
                () -> HealthText.report(outcomes, table != null));
        List<TableName> failed = outcomes.stream()
                .filter(outcome -> outcome.failure() != null)
                .map(outcome -> outcome.table().name())
                .toList();
        if (!failed.isEmpty()) {
            throw new Failure(
                    "Not checked: " + Amounts.some(failed) + ".",
                    "The notes above say why.",
                    HealthText.details(outcomes));
        }
    }

    @Command(name = "duplicates", description = "List keys that have several rows.")
    void duplicates(
            @Parameters(paramLabel = "D.T", description = TABLE_HELP) String table,
            @Option(
                            names = "--limit",
                            paramLabel = "N",
                            defaultValue = "20",
                            description = "How many keys to list. Default: 20.")
                    int limit,
            @Mixin Scanning scanning) {
        if (limit < 1) {
            throw new BadInput("--limit must be at least 1.", "Leave it out for 20.");
        }
        List<Duplicates.Key> keys = new Duplicates(named(table), invocation.session(), scanning.limits()).keys(limit);
        var listing = new TextTable<>(keys, "No key has more than one row.")
                .left("KEY", Duplicates.Key::text)
                .right("VERSIONS", Duplicates.Key::versions)
                .right("PARTITIONS", Duplicates.Key::partitions);
        output.list(
                listing,
                key -> JsonObject.of("versions", key.versions())
                        .put("partitions", key.partitions())
                        .put("key", key.parts()));
    }

    @Command(name = "versions", description = "List the rows of one key. The row that a merge would keep comes first.")
    void versions(
            @Parameters(paramLabel = "D.T", description = TABLE_HELP) String table,
            @Parameters(
                            paramLabel = "VALUE",
                            arity = "1..*",
                            description =
                                    "One value for each column of the key. Write \\N for NULL, and \\xff for a byte.")
                    List<String> key) {
        List<Optional<String>> parts = key.stream()
                .map(part ->
                        Optional.of(part).filter(text -> !text.equals("\\N")).map(Duplicates.Key::partFrom))
                .toList();
        var duplicates = new Duplicates(named(table), invocation.session(), ScanLimits.DEFAULT);
        var listing = new TextTable<>(duplicates.versionsOf(parts), "No row has that key.")
                .left("FATE", version -> version.fate().word() + (version.deleted() ? ", a delete" : ""))
                .right("VERSION", Duplicates.Version::version)
                .left("PART", Duplicates.Version::part)
                .left("WHAT DIFFERS", Duplicates.Version::valuesInWords);
        output.list(listing, IngestCommands::json);
    }

    @Command(name = "merge", description = "Merge the partitions that have duplicates. This cannot be undone.")
    void merge(
            @Parameters(paramLabel = "D.T", description = TABLE_HELP) String table,
            @Option(
                            names = "--partition",
                            paramLabel = "ID",
                            description = "Merge only this partition. May be repeated.")
                    @Nullable
                    List<String> partitions,
            @Mixin Scanning scanning) {
        TableName name = TableName.parse(table);
        List<String> chosen = requireNonNullElse(partitions, List.of());
        Plan plan = MergePlanner.plan(name, chosen, scanning.limits(), invocation.server(), invocation.job());
        invocation.carryOut(plan).map(MergePlanner::outcomeOf).ifPresent(output::tell);
    }

    @Command(
            name = "view",
            description = "Create a view of the current rows: the newest of each key, without tombstones.")
    void view(
            @Parameters(paramLabel = "D.T", description = TABLE_HELP) String table,
            @Option(
                            names = "--as",
                            paramLabel = "D.T",
                            description = "The view's name. Default: the table's name followed by _current.")
                    @Nullable
                    String view,
            @Option(
                            names = "--key",
                            paramLabel = "COLUMN",
                            description =
                                    "For an append table: a key column, instead of the sorting key. May be repeated.")
                    @Nullable
                    List<String> key,
            @Option(
                            names = "--on-cluster",
                            paramLabel = "NAME",
                            defaultValue = "",
                            description =
                                    "Run on every server of this cluster. For an append table: one shard's replicas.")
                    String cluster) {
        TableName name = TableName.parse(table);
        TableName viewName = view == null ? CurrentRows.Request.usualName(name) : TableName.parse(view);
        var request = new CurrentRows.Request(viewName, requireNonNullElse(key, List.of()), new OnCluster(cluster));
        invocation.carryOut(CurrentRows.plan(name, request, invocation.server(), invocation.job()));
    }

    private CdcTable named(String table) {
        return CdcTables.named(TableName.parse(table), invocation.session());
    }

    private static JsonObject json(Duplicates.Version version) {
        return JsonObject.of("fate", version.fate())
                .put("version", version.version())
                .put("deleted", version.deleted())
                .put("part", version.part())
                .put("values", version.values());
    }
}
