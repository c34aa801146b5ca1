package dev.steward.cli;

import static java.util.Objects.requireNonNull;

import dev.steward.activity.SavedTable;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.NamedRepository;
import dev.steward.archive.Repository;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.profile.TypedPath;
import dev.steward.protect.coverage.CoverageCheck;
import dev.steward.protect.coverage.CoverageReport;
import dev.steward.protect.coverage.PrometheusText;
import dev.steward.protect.coverage.TableCoverage;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "coverage",
        description = "Show the newest backup of each live table. Exit with 1 unless all tables are protected.")
final class CoverageCommand implements Runnable {
    private static final Pattern AGE = Pattern.compile("(\\d{1,6})([smhdw])");
    private static final Map<String, Long> SECONDS_IN =
            Map.of("s", 1L, "m", 60L, "h", 3_600L, "d", 86_400L, "w", 604_800L);
    private static final String HELP = "See steward coverage --help.";

    @Parameters(
            paramLabel = "REPO",
            arity = "0..*",
            description = BackupArguments.REPO_HELP + " Default: the saved repositories, and those of schedules.")
    List<String> locations = new ArrayList<>();

    @Option(
            names = "--database",
            paramLabel = "D",
            description = "Only this database. May be repeated. Default: all databases.")
    List<String> databases = new ArrayList<>();

    @Option(
            names = "--max-age",
            paramLabel = "AGE",
            description = "How old a backup may be, such as 90m, 36h or 7d. Default: 36h.")
    @Nullable
    String maxAge;

    @Option(
            names = "--prometheus",
            paramLabel = "F",
            description = "Also write the result to this file in Prometheus's text format. With -, print only that.")
    @Nullable
    String prometheus;

    @Option(
            names = "--needs-no-backup",
            paramLabel = "D.T",
            description = "Mark this table as needing no backup, and check nothing. May be repeated.")
    List<String> exempt = new ArrayList<>();

    @Option(names = "--needs-backup", paramLabel = "D.T", description = "Take that mark away. May be repeated.")
    List<String> needed = new ArrayList<>();

    @Mixin
    BaseOptions bases = new BaseOptions();

    private final Invocation invocation;
    private final Output output;

    CoverageCommand(Invocation invocation, Output output) {
        this.invocation = invocation;
        this.output = output;
    }

    @Override
    public void run() {
        if (!exempt.isEmpty() || !needed.isEmpty()) {
            mark();
            return;
        }
        if ("-".equals(prometheus) && invocation.options().json) {
            throw new BadInput("--prometheus - does not go with --json.", "Give --prometheus a file.");
        }

        Duration age = maxAge == null ? CoverageCheck.USUAL_MAX_AGE : durationOf(maxAge);
        CoverageCheck check = invocation.workbench().coverage();
        CoverageCheck.Result result = check.run(sources(), databases, age, invocation.tables(), invocation.session());
        CoverageReport report = result.report();
        if ("-".equals(prometheus)) {
            output.document(PrometheusText.of(report).strip());
        } else {
            output.result(
                    () -> report.tables().values().stream()
                            .map(CoverageCommand::json)
                            .toList(),
                    () -> text(report));
            if (prometheus != null && !invocation.isDryRun()) {
                PrometheusText.write(report, TypedPath.of(prometheus));
            }
        }
        report.caveats().forEach(output::warn);
        report.unread().stream()
                .filter(gap -> !result.failedRepositories().contains(gap))
                .forEach(gap -> output.warn(gap.text()));
        result.failure().ifPresent(Failure::raise);
    }

    private void mark() {
        if ((!exempt.isEmpty() && !needed.isEmpty())
                || !locations.isEmpty()
                || !databases.isEmpty()
                || !bases.bases.isEmpty()
                || maxAge != null
                || prometheus != null) {
            throw new BadInput(
                    "--needs-no-backup and --needs-backup each go alone, without REPO and the options of a check.",
                    HELP);
        }
        boolean needNoBackup = needed.isEmpty();
        List<TableName> tables =
                (needNoBackup ? exempt : needed).stream().map(TableName::parse).toList();
        boolean dryRun = invocation.isDryRun();
        if (!dryRun) {
            invocation.refuseIfReadOnly("mark a table");
            invocation.workbench().coverage().mark(tables, needNoBackup, invocation.session());
        }
        Function<TableName, JsonObject> json = table -> JsonObject.naming(table).put("needs_backup", !needNoBackup);
        String mark = needNoBackup ? " as needing no backup." : " as needing a backup.";
        output.result(
                () -> tables.stream().map(json).toList(),
                () -> (dryRun ? "Would mark " : "Marked ") + Amounts.some(tables) + mark);
    }

    private List<NamedRepository> sources() {
        BiFunction<RepositoryConfig, Map<String, String>, Repository> opening =
                (config, variables) -> bases.addTo(invocation.repository(config, variables), invocation);
        List<NamedRepository> sources = new SearchedRepositories(invocation, opening).at(locations);
        if (sources.isEmpty()) {
            throw new BadInput("No repository was named, and none is saved.", HELP);
        }
        return sources;
    }

    private static Duration durationOf(String text) {
        if (!text.matches("(?:" + AGE.pattern() + "){1,5}")) {
            throw new BadInput(
                    "--max-age cannot be \"" + text + "\".", "Give a number and a unit, such as 90m, 36h or 7d.");
        }
        return Duration.ofSeconds(AGE.matcher(text)
                .results()
                .mapToLong(part -> Long.parseLong(part.group(1)) * requireNonNull(SECONDS_IN.get(part.group(2))))
                .sum());
    }

    private static JsonObject json(TableCoverage table) {
        Optional<SavedTable> backup = Optional.ofNullable(table.backup());
        return JsonObject.naming(table.name())
                .put("status", table.status())
                .put("backup", backup.map(saved -> saved.backup().name()))
                .put("backed_up_at", backup.map(SavedTable::time))
                .put("repository", backup.map(SavedTable::repositoryName))
                .put("verified_at", table.verifiedAt())
                .put("rehearsed_at", table.rehearsedAt())
                .put("reason", table.reason().isEmpty() ? null : table.reason());
    }

    private static String text(CoverageReport report) {
        Function<Instant, String> ago = time -> Times.relative(time, report.checkedAt());
        Function<TableCoverage, Optional<SavedTable>> backup = table -> Optional.ofNullable(table.backup());
        var listing = new TextTable<>(List.copyOf(report.tables().values()), "No table that stores rows was found.")
                .left("TABLE", TableCoverage::name)
                .left("STATUS", table -> table.status().word().replace('_', ' '))
                .left(
                        "BACKUP",
                        table -> backup.apply(table).map(SavedTable::backup).map(BackupInfo::name))
                .left("MADE", table -> backup.apply(table).map(SavedTable::time).map(ago))
                .left(
                        "VERIFIED",
                        table -> Optional.ofNullable(table.verifiedAt()).map(ago))
                .left(
                        "REHEARSED",
                        table -> Optional.ofNullable(table.rehearsedAt()).map(ago))
                .left("NOTE", TableCoverage::reason);
        return listing.text() + "\n" + report.tally() + ".";
    }
}
