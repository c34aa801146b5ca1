package dev.steward.ui.repair;

import dev.steward.extract.Preview;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.model.Messages;
import dev.steward.ui.repair.RepairViewModel.Line;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import org.kordamp.ikonli.feather.Feather;

/** Fills a table with samples of differing rows. */
final class SampleColumns {
    private SampleColumns() {}

    static void show(RepairViewModel.Samples samples, boolean masked, TableView<Line> table) {
        var side = new TableColumn<Line, Line>(Messages.of("repair.side"));
        Cells.text(
                side,
                line -> !line.earlier()
                        ? Messages.of("repair.live")
                        : masked ? Messages.of("repair.masked") : Messages.of("repair.backup"));
        side.setPrefWidth(84);
        side.setSortable(false);
        table.getColumns()
                .setAll(Stream.concat(
                                Stream.of(side),
                                IntStream.range(0, samples.columns().size()).mapToObj(at -> columnOf(samples, at)))
                        .toList());
        table.getItems().setAll(samples.lines());
    }
    /** A value that differs has a sign as well as a colour. */
    private static TableColumn<Line, Line> columnOf(RepairViewModel.Samples samples, int index) {

        Function<Line, String> text = line -> line.values().get(index).equals(Preview.NULL)
                ? "NULL"
                : line.values().get(index);
        TableColumn<Line, Line> column = Cells.valueColumn(
                samples.columns().get(index),
                samples.lines().stream()
                        .mapToInt(line ->
                                text.apply(line).length() + (line.differing().contains(index) ? 4 : 0)),
                samples.lines().stream().allMatch(line -> text.apply(line).matches("-?[\\d.]+|NULL|")));
        Cells.node(column, line -> {
            Label value = !line.differing().contains(index)
                    ? new Label(Cells.printable(text.apply(line)))
                    : new Badge(
                            Cells.printable(text.apply(line)),
                            line.earlier() ? Feather.ROTATE_CCW : Feather.EDIT_2,
                            line.earlier() ? Tone.SUCCESS : Tone.WARNING);
            value.setMinWidth(0);
            Tooltips.whenClipped(value);
            return value;
        });
        return column;
    }
}
