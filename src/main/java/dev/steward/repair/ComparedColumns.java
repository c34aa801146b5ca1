package dev.steward.repair;

import static java.util.Objects.requireNonNullElse;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Quote;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.text.Amounts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Checks the key and the columns that a request names, against both the live table and the earlier rows. */
final class ComparedColumns {
    private ComparedColumns() {}

    static ComparedTable chosenIn(
            FoundTable owner, FoundTable holder, Definition earlier, CompareRequest request, Session session) {
        requireComparable(owner.name(), holder.definition(), earlier);
        ColumnMatch match = ColumnMatch.between(earlier, savedAt(request, session), holder, session);
        List<String> sorting = ParsedDefinition.of(holder.definition()).keyOf("ORDER BY");
        List<String> key = request.key().isEmpty()
                ? sorting
                : request.key().stream().map(Quote::name).toList();
        requireAmong(
                request.key(),
                match.common(),
                "The key must consist of columns that both " + owner.name() + " and the backup have.");
        List<String> saved =
                Stream.concat(match.common().stream(), match.dropped().stream()).toList();
        List<String> chosen = request.columns().stream()
                .flatMap(name -> withMembers(name, saved))
                .distinct()
                .toList();
        requireAmong(chosen, saved, "Choose columns that the backup has of " + owner.name() + ".");
        if (Rows.areMerged(holder.definition()) && !ComparedTable.namesIn(key).equals(ComparedTable.namesIn(sorting))) {
            throw new BadInput(
                    owner.name() + " merges its rows by its sorting key, so no other key can identify them.",
                    "Leave the key out.");
        }
        for (String column : chosen) {
            if (ComparedTable.namesIn(key).contains(column)) {
                throw new BadInput(
                        "The column " + column + " is part of the key, by which the rows are matched.",
                        "Choose a key without that column.");
            }
        }
        var returning = new ArrayList<AddColumn>();
        FoundTable altered = holder;
        for (String column : match.dropped()) {
            if (chosen.contains(column)
                    && !match.common().contains(column)
                    && !match.added().contains(column)) {
                returning.add(AddColumn.of(altered, column, earlier));
                altered = returning.get(returning.size() - 1).result();
            }
        }
        List<String> compared = chosen.isEmpty() ? match.common() : chosen;
        return new ComparedTable(
                owner, holder, match, returning, key, !request.key().isEmpty(), compared);
    }

    /** The server stores a Nested column as one array for each of its members, such as n.a and n.b. */
    private static Stream<String> withMembers(String name, List<String> columns) {
        List<String> members =
                columns.stream().filter(column -> column.startsWith(name + ".")).toList();
        return columns.contains(name) || members.isEmpty() ? Stream.of(name) : members.stream();
    }

    /** A minute early, because the clocks of this machine and the server may differ. Masked rows have the live columns. */
    private static Instant savedAt(CompareRequest request, Session session) {
        Backup backup = request.backup();
        return backup == null
                ? session.now().plusSeconds(1)
                : requireNonNullElse(backup.info().startedAt(), Instant.EPOCH).minusSeconds(60);
    }

    private static void requireAmong(List<String> chosen, List<String> known, String advice) {
        List<String> unknown =
                chosen.stream().filter(name -> !known.contains(name)).toList();
        if (!unknown.isEmpty()) {
            throw new BadInput(
                    "There is no column " + Amounts.some(unknown) + " to compare.",
                    advice + " They are: " + Amounts.some(known) + ".");
        }
    }

    static void requireComparable(TableName name, Definition live, Definition earlier) {
        TableEngine now = TableEngine.of(live);
        TableEngine then = TableEngine.of(earlier);
        if (!Rows.areIn(live)
                || (Rows.areMerged(live)
                        && (!now.isMergeTree() || now.plainName().startsWith("Graphite")))) {
            throw new Refusal(
                    "Steward cannot compare the rows of " + name + ", because its engine is " + live.engine() + ".",
                    Remedy.of(
                            "Restore the table under another name, and compare the two yourself.", Action.OTHER_NAME));
        }
        if ((Rows.areMerged(live) || Rows.areMerged(earlier))
                && !now.plainName().equals(then.plainName())) {
            throw new Refusal(
                    name + " was a " + then.plainName() + " table in the backup and is a " + now.plainName()
                            + " table now, so its rows mean something else.",
                    Remedy.of(
                            "Restore the table under another name, and copy what you need from there.",
                            Action.OTHER_NAME));
        }
    }
}
