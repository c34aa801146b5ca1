package dev.steward.ui.tables;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import dev.steward.activity.ListedTable;
import dev.steward.archive.BackupInfo;
import dev.steward.backup.BackupItem;
import dev.steward.meltano.IdFilter;
import dev.steward.protect.coverage.CoverageReport;
import dev.steward.protect.coverage.TableCoverage;
import dev.steward.protect.coverage.TableCoverage.Status;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What is known of the tables so far. It is summed up off the JavaFX thread, and is no record, so that no listener compares all tables. */
public final class Listing {
    private final List<ListedTable> tables;

    /** Those of the tables, in their order. Writing them anew for each letter of a filter would take long. */
    private final List<String> names;

    private final CoverageReport coverage;
    private final List<BackupInfo> failed;
    private final List<String> reading;
    private final Map<Status, List<TableName>> byStatus;
    private final String tally;
    private final long needingAttention;
    private final Set<ObjectId> toBackUp;

    Listing(List<ListedTable> tables, CoverageReport coverage, List<BackupInfo> failed, List<String> reading) {
        this.tables = tables;
        this.coverage = coverage;
        this.failed = failed;
        this.reading = reading;
        byStatus = coverage.tables().values().stream()
                .collect(groupingBy(TableCoverage::status, mapping(TableCoverage::name, Collectors.toList())));
        names = tables.stream().map(table -> table.name().toString()).toList();
        tally = coverage.tally();
        needingAttention = coverage.needingAttention().size();
        toBackUp = tables.stream()
                .filter(table -> reading.isEmpty() && needsAttention(table.name()))
                .flatMap(table -> Stream.ofNullable(table.live()))
                .filter(BackupItem::hasRows)
                .map(BackupItem::id)
                .collect(toSet());
    }

    List<ListedTable> tables() {
        return tables;
    }

    List<ListedTable> matching(String filter, boolean onlyUnprotected) {
        if (filter.isBlank() && !onlyUnprotected) {
            return tables;
        }
        Predicate<String> wanted = IdFilter.search(filter.strip());
        return IntStream.range(0, tables.size())
                .filter(index -> wanted.test(names.get(index)))
                .mapToObj(tables::get)
                .filter(table -> !onlyUnprotected || needsAttention(table.name()))
                .toList();
    }

    public CoverageReport coverage() {
        return coverage;
    }

    /** The backups of this host that have failed. */
    public List<BackupInfo> failed() {
        return failed;
    }

    /** The names of the repositories that have not answered yet. */
    public List<String> reading() {
        return reading;
    }

    public List<TableName> with(Status status) {
        return byStatus.getOrDefault(status, List.of());
    }

    public String tally() {
        return tally;
    }

    public long needingAttention() {
        return needingAttention;
    }

    public boolean needsAttention(TableName table) {
        return coverage.of(table).filter(TableCoverage::needsAttention).isPresent();
    }

    /** The tables that need attention, and whose rows a backup can read. Empty until all repositories have answered. */
    Set<ObjectId> toBackUp() {
        return toBackUp;
    }
}
