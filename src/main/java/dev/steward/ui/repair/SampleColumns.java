package dev.steward.ui.repair;

import dev.steward.extract.Preview;
import dev.steward.ui.control.Badge;
import dev.steward.ui.control.Cells;
import dev.steward.ui.control.Tone;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.model.Messages;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import org.kordamp.ikonli.feather.Feather;

/** Fills a table with samples of differing rows. */
final class SampleColumns {
    private static final int PIXELS_PER_LETTER = 8;

    private SampleColumns() {}

    static void show(RepairViewModel.Samples samples, boolean masked, TableView<RepairViewModel.Line> table) {
        var side = new TableColumn<RepairViewModel.Line, RepairViewModel.Line>(Messages.of("repair.side"));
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
    private static TableColumn<RepairViewModel.Line, RepairViewModel.Line> columnOf(
            RepairViewModel.Samples samples, int index) {
        String name = samples.columns().get(index);
        Function<RepairViewModel.Line, String> text =
                line -> line.values().get(index).equals(Preview.NULL)
                        ? "NULL"
                        : line.values().get(index);
        var column = new TableColumn<RepairViewModel.Line, RepairViewModel.Line>(name);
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
        int letters = Math.max(
                name.length(),
                samples.lines().stream()
                        .mapToInt(line ->
                                text.apply(line).length() + (line.differing().contains(index) ? 4 : 0))
                        .max()
                        .orElse(0));
        // The width is never 80, which JavaFX treats as "not set".
        column.setPrefWidth(Math.min(360, 34 + PIXELS_PER_LETTER * letters));
        column.setSortable(false);
        if (samples.lines().stream().allMatch(line -> text.apply(line).matches("-?[\\d.]+|NULL|"))) {
            column.getStyleClass().add("align-right");
        }
        return column;
    }
}
