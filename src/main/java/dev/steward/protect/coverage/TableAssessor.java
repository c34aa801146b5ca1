package dev.steward.protect.coverage;

import dev.steward.activity.ListedTable;
import dev.steward.activity.SavedTable;
import dev.steward.activity.UnreadBackups;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.protect.coverage.TableCoverage.Status;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the backup that protects a table, and says why newer backups do not count. One assessor serves one report. */
final class TableAssessor {
    private static final String IN_NO_BACKUP = "No complete backup holds this table.";

    /** @param certain false if the backup may count after all */
    private record Objection(SavedTable backup, String text, boolean certain) {}

    private final Lineage lineage;
    private final PartitionAges partitions;
    private final CheckLog log;
    private final List<UnreadBackups> unread;
    private final Instant recent;
    private final Map<List<Object>, CheckLog.Checks> checks = new HashMap<>();

    /** @param recent a backup protects its tables if it began after this time */
    TableAssessor(Lineage lineage, PartitionAges partitions, CheckLog log, List<UnreadBackups> unread, Instant recent) {
        this.lineage = lineage;
        this.partitions = partitions;
        this.log = log;
        this.unread = unread;
        this.recent = recent;
    }

    TableCoverage assess(ListedTable table) {
        var objections = new ArrayList<Objection>();
        for (SavedTable saved : table.backups()) {
            Optional<Objection> objection = objectionTo(saved, table);
            if (objection.isEmpty()) {
                return unlessInDoubt(covered(table, saved, objections), objections);
            }
            objections.add(objection.orElseThrow());
        }
        return unlessInDoubt(uncovered(table, objections), objections);
    }

    private TableCoverage covered(ListedTable table, SavedTable saved, List<Objection> toNewer) {
        boolean isRecent = saved.time().isAfter(recent);
        String age = isRecent ? "" : "Its newest complete backup is from " + Times.exact(saved.time()) + ". ";
        // A newer backup of only the definitions is no surprise beside a recent backup of the rows.
        String newer = toNewer.stream()
                .filter(objection -> !isRecent || objection.backup.hasRows())
                .map(Objection::text)
                .findFirst()
                .orElse("");
        CheckLog.Checks passed = checksOf(saved);
        return new TableCoverage(
                table.name(),
                isRecent ? Status.PROTECTED : Status.OUTDATED,
                saved,
                passed.verified().map(CheckLog.Check::at).orElse(null),
                passed.rehearsalOf(saved.name()).map(CheckLog.Check::at).orElse(null),
                (age + newer).strip());
    }

    private TableCoverage uncovered(ListedTable table, List<Objection> objections) {
        SavedTable definition = table.backups().stream()
                .filter(saved -> !saved.hasRows() && lineage.of(table, saved) == Lineage.Match.SAME_TABLE)
                .findFirst()
                .orElse(null);
        String reason = IN_NO_BACKUP;
        if (!objections.isEmpty()) {
            reason = objections.get(0).text;
        } else if (!table.foreignBackups().isEmpty()) {
            SavedTable foreign = table.foreignBackups().get(0);
            reason = named(foreign) + " is of another server, on the host "
                    + foreign.backup().host() + ".";
        }
        Status status = definition == null ? Status.UNPROTECTED : Status.DEFINITION_ONLY;
        return new TableCoverage(table.name(), status, definition, null, null, reason);
    }

    /** A table is not called unprotected while a backup that could not be judged may hold it. */
    private TableCoverage unlessInDoubt(TableCoverage found, List<Objection> objections) {
        if (found.status() == Status.PROTECTED) {
            return found;
        }
        Instant relevant = found.backupWithRows().isPresent() ? recent : Instant.MIN;
        for (Objection objection : objections) {
            if (!objection.certain && objection.backup.time().isAfter(relevant)) {
                return found.as(Status.UNKNOWN, objection.text);
            }
        }
        String also = found.reason().equals(IN_NO_BACKUP) ? "" : " " + found.reason();
        return unread.stream().anyMatch(gap -> gap.mayBeNewerThan(relevant))
                ? found.as(Status.UNKNOWN, "A backup that could not be read may protect this table." + also)
                : found;
    }

    private Optional<Objection> objectionTo(SavedTable saved, ListedTable table) {
        Lineage.Match match = lineage.of(table, saved);
        if (match == Lineage.Match.OTHER_TABLE) {
            return Optional.of(
                    new Objection(saved, named(saved) + " holds another table of this name, with another UUID.", true));
        }
        if (match == Lineage.Match.UNKNOWN) {
            return Optional.of(new Objection(
                    saved,
                    named(saved) + " names no server, and the table has no UUID by which to match it.",
                    !saved.hasRows()));
        }
        try {
            return faultOf(saved, table)
                    .map(fault -> new Objection(saved, named(saved) + " " + fault, true))
                    .or(() -> sharedDamageOf(saved, table));
        } catch (ServerFailure | Cancelled ofAllTables) {
            throw ofAllTables;
        } catch (Failure unreadableRecord) {
            return Optional.of(new Objection(
                    saved, named(saved) + " may have failed a check. " + unreadableRecord.getMessage(), false));
        }
    }

    /** What follows the name of a backup that holds this very table. */
    private Optional<String> faultOf(SavedTable saved, ListedTable table) {
        if (!saved.hasRows()) {
            return Optional.of("holds none of its rows."
                    + (saved.backup().traits().schemaOnly()
                            ? ""
                            : " " + saved.item().whyNoRows()));
        }
        if (!saved.held().lack().isEmpty()) {
            return Optional.of("lacks some of its rows. " + saved.held().lack());
        }
        List<String> missing = partitions.missingIn(saved, table.name());
        if (!missing.isEmpty()) {
            return Optional.of("lacks " + Amounts.count(missing.size(), "partition")
                    + " that the table had at the time: " + Amounts.some(missing) + ".");
        }
        CheckLog.Checks done = checksOf(saved);
        return done.verified()
                .filter(check -> !check.ok())
                .map(check -> "failed its verification at " + Times.exact(check.at()) + ".")
                .or(() -> done.rehearsalOf(saved.name())
                        .filter(check -> !check.ok())
                        .map(check ->
                                "did not bring the table back in the rehearsal at " + Times.exact(check.at()) + "."));
    }

    /** A read-only repository cannot mark a damaged slice, so only a verification of each backup shows which others use it. */
    private Optional<Objection> sharedDamageOf(SavedTable saved, ListedTable table) {
        Instant verified = checksOf(saved).verified().map(CheckLog.Check::at).orElse(Instant.MIN);
        for (SavedTable other : table.backups()) {
            boolean mayShare =
                    saved.backup().traits().incremental() && other.repository().equals(saved.repository());
            if (mayShare && checksOf(other).unmarkedDamage().orElse(Instant.MIN).isAfter(verified)) {
                String doubt = " may share a damaged file with backup "
                        + other.backup().name();
                return Optional.of(new Objection(saved, named(saved) + doubt + ". Verify it to find out.", false));
            }
        }
        return Optional.empty();
    }

    private CheckLog.Checks checksOf(SavedTable saved) {
        return checks.computeIfAbsent(
                List.of(saved.repository(), saved.backup()), absent -> log.of(saved.repository(), saved.backup()));
    }

    private static String named(SavedTable saved) {
        return "Backup " + saved.backup().name();
    }
}
