package dev.steward.activity;

import dev.steward.archive.Backup;
import dev.steward.archive.DataPart;
import dev.steward.archive.SavedRows;
import dev.steward.archive.SharedRows;
import dev.steward.archive.TableData;
import dev.steward.archive.TableEntry;
import dev.steward.rows.PartName;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How much of a table's rows a backup holds.
 *
 * @param lack a sentence on the rows that it is known to lack; usually empty
 * @param partitions the IDs of those that it has parts of. It is null for Steward's own backups, which always take all partitions.
 */
public record RowsHeld(String lack, @Nullable Set<String> partitions) {

    static RowsHeld in(Backup backup, TableName table, SharedRows shared) {
        if (backup.dataOf(table) instanceof TableData.DataParts data) {
            return new RowsHeld(
                    Stream.of(
                                    TableData.DataParts.unreadableAmong(data.parts(), table).stream(),
                                    data.lackedUpdatesOf(table).stream(),
                                    data.parts().stream()
                                            .map(DataPart::missingBase)
                                            .filter(why -> !why.isEmpty()))
                            .flatMap(reasons -> reasons)
                            .findFirst()
                            .orElse(""),
                    // Hundreds of backups have the same IDs.
                    data.parts().stream()
                            .flatMap(part -> PartName.parse(part.name()).stream())
                            .map(name -> name.partition().intern())
                            .collect(Collectors.toUnmodifiableSet()));
        }
        var saved = new ArrayList<SavedRows>();
        backup.savedRowsOf(table).ifPresent(saved::add);
        for (TableEntry inner : backup.table(table).map(backup::seriesTablesOf).orElse(List.of())) {
            backup.savedRowsOf(inner.name()).ifPresent(saved::add);
        }
        Optional<SavedRows> partial =
                saved.stream().filter(SavedRows::areKnownToBePartial).findFirst();
        if (partial.isPresent()) {
            String warning = partial.orElseThrow().warning();
            return new RowsHeld(
                    warning.contains(SavedRows.PARTIAL) ? "A row policy hid rows from the user who made it." : warning,
                    null);
        }
        boolean lost = saved.stream()
                .flatMap(rows -> rows.pieces().stream())
                .flatMap(piece -> piece.files().stream())
                .anyMatch(shared::lacks);
        return new RowsHeld(lost ? "Files that it shares with other backups are missing or damaged." : "", null);
    }
}
