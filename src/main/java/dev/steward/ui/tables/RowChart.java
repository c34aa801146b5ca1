package dev.steward.ui.tables;

import dev.steward.text.Amounts;
import dev.steward.text.Times;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Tooltips;
import dev.steward.ui.control.Visibility;
import dev.steward.ui.model.Messages;
import dev.steward.ui.tables.TableHistoryViewModel.Point;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.LongFunction;
import javafx.scene.chart.LineChart;
import javafx.scene.chart.NumberAxis;
import javafx.scene.chart.XYChart;

/** A table's row count over time. It is hidden until two counts are known. */
public final class RowChart extends LineChart<Number, Number> {
    private final NumberAxis time;
    private final NumberAxis rows;

    public RowChart() {
        this(new NumberAxis(), new NumberAxis());
    }

    private RowChart(NumberAxis time, NumberAxis rows) {
        super(time, rows);
        this.time = time;
        this.rows = rows;
        getStyleClass().add("row-chart");
        time.setTickLabelGap(8);
        setAnimated(false);
        setLegendVisible(false);
        setVerticalGridLinesVisible(false);
        setHorizontalZeroLineVisible(false);
        setVerticalZeroLineVisible(false);
        label(
                time,
                seconds -> seconds > 0
                        ? ""
                        : seconds == 0
                                ? Messages.of("tableHistory.now")
                                : Messages.of("tableHistory.ago", Times.span(Duration.ofSeconds(seconds))));
        label(rows, count -> count < 0 ? "" : Amounts.number(count));
    }

    void show(List<Point> points, Instant now) {
        Visibility.when(this, points.size() > 1);
        if (points.size() < 2) {
            return;
        }
        var series = new XYChart.Series<Number, Number>();
        points.forEach(point -> series.getData()
                .add(new XYChart.Data<>(
                        Math.min(0, Duration.between(now, point.time()).toMillis() / 1000.0), point.rows())));
        getData().setAll(List.of(series));
        for (int at = 0; at < points.size(); at++) {
            Tooltips.onHover(series.getData().get(at).getNode(), wordsOf(points.get(at)));
        }
        setAccessibleText(wordsOf(points.get(0)) + " " + wordsOf(points.get(points.size() - 1)));

        // The axis is a little longer at both ends, because the chart cuts off a point on its edge.
        long quarter = Math.max(0, Duration.between(points.get(0).time(), now).toSeconds()) * 21 / 80 + 1;
        long step = roundedUp(quarter, quarter > 86_400 ? 86_400 : quarter > 3600 ? 3600 : quarter > 15 ? 60 : 15);
        range(time, -4.0 * step, step / 4.0, step);
        // Not from zero, because the loss of one row in a hundred must show.
        long least = points.stream().mapToLong(Point::rows).min().orElseThrow();
        long most = points.stream().mapToLong(Point::rows).max().orElseThrow();
        long unit = (long) Math.pow(10, Math.floor(Math.log10((double) Math.max(1, (most - least) / 2))));
        long margin = (most - least) / 8 + 1;
        long lower = Math.max(0, least - margin) / unit * unit;
        long half = roundedUp(most + margin - lower, 2 * unit) / 2;
        range(rows, (double) lower, (double) (lower + 2 * half), half);
    }

    private static long roundedUp(long value, long unit) {
        return (value + unit - 1) / unit * unit;
    }

    private static String wordsOf(Point point) {
        return Messages.of(
                "tableHistory.point",
                Messages.count("noun.row", point.rows()),
                point.source(),
                Times.exact(point.time()));
    }

    private static void range(NumberAxis axis, double lower, double upper, long step) {
        axis.setLowerBound(lower);
        axis.setUpperBound(upper);
        axis.setTickUnit((double) step);
    }

    private static void label(NumberAxis axis, LongFunction<String> words) {
        axis.setAutoRanging(false);
        axis.setAnimated(false);
        axis.setMinorTickVisible(false);
        axis.setTickMarkVisible(false);
        axis.setTickLabelFormatter(Controls.naming(value -> words.apply((long) Math.ceil(value.doubleValue()))));
    }
}
