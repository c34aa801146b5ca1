package dev.steward.ui.pipeline;

import dev.steward.meltano.IdFilter;
import dev.steward.meltano.edit.EarlierStates;
import dev.steward.meltano.edit.MovedStream;
import dev.steward.restore.pipeline.PipelineGaps;
import dev.steward.ui.command.Command;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.screen.ConnectedDialog;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/** Which streams go back to their bookmarks in a backup. Those that match the restored tables come first, and are ticked. */
public final class StreamChoiceViewModel extends ConnectedDialog {
    public record Line(MovedStream stream, BooleanProperty ticked) {}

    final SelectableRows<Line> shown = new SelectableRows<>(Line::stream);
    final StringProperty filter = new SimpleStringProperty("");

    private final PlanReviews reviews;
    private final EarlierStates earlier;
    private final Runnable afterwards;
    private final List<Line> lines;
    private final ObjectProperty<Integer> ticks;

    StreamChoiceViewModel(PlanReviews reviews, PipelineGaps.Rewindable rewindable, Runnable afterwards) {
        super(reviews.context());
        this.reviews = reviews;
        this.afterwards = afterwards;
        earlier = rewindable.earlier();
        Set<MovedStream> matching = Set.copyOf(rewindable.matching());
        lines = Stream.concat(rewindable.matching().stream(), rewindable.moved().stream())
                .distinct()
                .map(stream -> new Line(stream, new SimpleBooleanProperty(matching.contains(stream))))
                .toList();
        ticks = new SimpleObjectProperty<>(matching.size());
        lines.forEach(
                line -> line.ticked.addListener((property, old, ticked) -> ticks.set(ticks.get() + (ticked ? 1 : -1))));
        shown.setRows(lines);
        filter.addListener((property, old, text) -> {
            Predicate<String> wanted = IdFilter.search(text);
            shown.setRows(lines.stream()
                    .filter(line -> wanted.test(line.stream.stream()) || wanted.test(line.stream.stateId()))
                    .toList());
        });
    }

    public String title() {
        return Messages.of("streamChoice.title", earlier.origin());
    }

    public ObservableValue<Integer> ticks() {
        return ticks;
    }

    public void review() {
        Map<String, List<String>> chosen = MovedStream.byState(lines.stream()
                .filter(line -> line.ticked.get())
                .map(Line::stream)
                .toList());
        reviews.open(
                        title(),
                        Messages.of("rewind.rewindTitle"),
                        job -> context.connection()
                                .edits(reviews.history(), job)
                                .backTo(earlier)
                                .streams(chosen),
                        plan -> Command.inTurn(chosen.entrySet().stream()
                                .map(state -> Command.of("state restore")
                                        .from(reviews.source())
                                        .arguments(List.of(state.getKey()))
                                        .each("--stream", state.getValue()))
                                .toList()),
                        afterwards)
                .afterSuccess(this::close);
    }
}
