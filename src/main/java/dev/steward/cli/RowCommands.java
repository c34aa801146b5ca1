package dev.steward.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.steward.archive.Backup;
import dev.steward.failure.Action;
import dev.steward.journal.Plan;
import dev.steward.repair.CompareRequest;
import dev.steward.repair.RepairOptions;
import dev.steward.repair.RowDiff;
import dev.steward.repair.RowFilter;
import dev.steward.restore.pipeline.PipelineGaps;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.sql.TableName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rows",
        addMethodSubcommands = false,
        description = "Compare a live table with a backup, and put back only what was lost.")
record RowCommands(Invocation invocation, Output output) {
    private static final String KEY_HELP =
            "A column of the key that identifies a row. May be repeated. Default: the sorting key.";
    private static final String WHERE_HELP = "Take only the rows for which this expression is true.";
    private static final String ACCEPT_HELP = "Go ahead even if rows are lost or duplicated as the refusal describes.";
    private static final String VIEWS_HELP = "Let the table's materialized views process the rows that are put back.";
    private static final int SAMPLES = 5;

    /** What a comparison and a repair share. */
    static final class Compared {
        @Mixin
        BackupArguments named = new BackupArguments();

        @Parameters(index = "2", paramLabel = "D.T", description = "The table.")
        String table = "";

        @Option(names = "--key", paramLabel = "C", description = KEY_HELP)
        List<String> key = new ArrayList<>();

        @Option(names = "--where", paramLabel = "EXPR", description = WHERE_HELP)
        String where = "";

        @Option(
                names = "--column",
                paramLabel = "C",
                description = "Take only this column, which may have been dropped. May be repeated.")
        List<String> columns = new ArrayList<>();

        @Option(names = "--from-shard", paramLabel = "N", description = "Take only what shard N of a cluster saved.")
        @Nullable
        Integer shard;

        @Mixin
        BackupGapOptions gaps = new BackupGapOptions();

        CompareRequest request(boolean acceptLoss, Invocation invocation) {
            RowFilter filter = RowFilter.parse(where);
            Backup whole = named.open(invocation);
            RestoreOptions options = RestoreOptions.of(Stream.of(Action.values())
                    .filter(action -> switch (action) {
                        case ACCEPT_LOSS -> acceptLoss;
                        case OTHER_SHARD -> shard != null;
                        default -> gaps.has(action);
                    })
                    .toList());
            Backup backup = shard == null ? whole : whole.ofShard(shard);
            List<String> distinct = columns.stream().distinct().toList();
            return new CompareRequest(TableName.parse(table), backup, key, filter, distinct, options);
        }
    }

    @Command(
            name = "compare",
            description = "Count the missing, changed, added and equal rows. It changes nothing on the server.")
    void compare(
            @Mixin Compared compared,
            @Option(names = "--csv", paramLabel = "F", description = "Also save every differing row in this file.")
                    @Nullable
                    Path csv) {
        try (RowDiff diff = compare(() -> compared.request(false, invocation))) {
            List<RowDiff.PartitionCounts> partitions = diff.count(invocation.server(), invocation.job());
            if (csv != null) {
                diff.samples().saveAsCsv(csv, invocation.job());
            }
            diff.notes().forEach(note -> output.warn(note.text()));
            output.result(
                    () -> RowDiffText.json(diff, partitions),
                    () -> RowDiffText.text(diff, partitions, SAMPLES, invocation.job()));
        }
    }

    @Command(name = "repair", description = "Put missing rows back. Newer rows stay.")
    void repair(
            @Mixin Compared compared,
            @Option(names = "--changed", description = "Also give changed rows their old values.") boolean changed,
            @Option(names = "--fire-views", description = VIEWS_HELP) boolean fireViews,
            @Option(names = "--accept-loss", description = ACCEPT_HELP) boolean acceptLoss) {
        repair(() -> compared.request(acceptLoss, invocation), new RepairOptions(changed, fireViews, acceptLoss))
                .ifPresent(done -> {
                    Backup backup = requireNonNull(done.request().backup());
                    PipelineGaps gaps = PipelineGaps.afterRepair(
                            done.request().table(),
                            backup,
                            done.plan(),
                            invocation.tables(),
                            invocation.scratch(),
                            invocation.session());
                    PipelineText.tell(gaps, compared.named.location, compared.named.name, output);
                });
    }

    @Command(
            name = "undelete",
            description = "Bring back rows that a lightweight DELETE has only masked. It needs no backup.")
    void undelete(
            @Parameters(paramLabel = "D.T", description = "The table.") String table,
            @Option(names = "--key", paramLabel = "C", description = KEY_HELP) @Nullable List<String> key,
            @Option(names = "--where", paramLabel = "EXPR", defaultValue = "", description = WHERE_HELP) String where,
            @Option(names = "--fire-views", description = VIEWS_HELP) boolean fireViews,
            @Option(names = "--accept-loss", description = ACCEPT_HELP) boolean acceptLoss) {
        List<String> columns = requireNonNullElse(key, List.of());
        var request = new CompareRequest(
                TableName.parse(table), null, columns, RowFilter.parse(where), List.of(), RestoreOptions.DEFAULT);
        repair(() -> request, new RepairOptions(false, fireViews, acceptLoss));
    }

    private RowDiff compare(Supplier<CompareRequest> request) {
        return invocation.workbench().repairs().compare(request, invocation::server, invocation.job());
    }

    private record Repaired(CompareRequest request, Plan plan) {}

    /** Empty unless rows were repaired. */
    private Optional<Repaired> repair(Supplier<CompareRequest> request, RepairOptions options) {
        try (RowDiff diff = compare(request)) {
            Plan plan = invocation.workbench().repairs().plan(diff, options, invocation.server(), invocation.job());
            return invocation.carryOut(plan).map(entry -> new Repaired(diff.request(), plan));
        }
    }
}
