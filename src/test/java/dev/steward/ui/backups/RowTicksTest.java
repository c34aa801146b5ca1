package dev.steward.ui.backups;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.backup.BackupItem;
import dev.steward.backup.Selection;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.property.SimpleObjectProperty;
import org.junit.jupiter.api.Test;

class RowTicksTest {
    private static final TableName A = new TableName("shop", "a");
    private static final TableName B = new TableName("shop", "b");
    private static final TableName C = new TableName("shop", "c");
    private static final List<BackupItem> ALL = Stream.of(A, B, C)
            .map(table -> new BackupItem(ObjectId.of(table), "MergeTree", 1, 1, 1, ""))
            .toList();

    @Test
    void aFewUntickedTablesAreExcludedAndStaySoWhenTheScheduleIsEdited() {
        RowTicks rows = ticksOf(Selection.EVERYTHING, A, B, C);
        rows.toggle(ObjectId.of(B));

        Selection expected = Selection.EVERYTHING.without(List.of(B));
        assertThat(rows.selection()).isEqualTo(expected);
        assertThat(ticksOf(expected, A, B, C).selection()).isEqualTo(expected);
    }

    @Test
    void aFewTickedTablesAreListed() {
        var few = new Selection(List.of(), List.of(A), true);

        assertThat(ticksOf(few, A, B, C).selection()).isEqualTo(few);
    }

    @Test
    void aTableThatIsNotBackedUpDoesNotCount() {
        assertThat(ticksOf(new Selection(List.of(), List.of(A), true), A).selection())
                .isEqualTo(Selection.EVERYTHING);
    }

    private static RowTicks ticksOf(Selection earlier, TableName... ticked) {
        var rows = new RowTicks(
                new SimpleObjectProperty<>(ALL),
                new SimpleObjectProperty<>(Stream.of(ticked).map(ObjectId::of).collect(toSet())));
        rows.start(ALL, Ticks.ofRows(earlier, ALL));
        return rows;
    }
}
