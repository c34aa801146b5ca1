package dev.steward.ui.repair;

import dev.steward.archive.Backup;
import dev.steward.failure.Action;
import dev.steward.journal.Note;
import dev.steward.repair.ColumnMatch;
import dev.steward.repair.CompareRequest;
import dev.steward.repair.RepairOptions;
import dev.steward.repair.RowDiff;
import dev.steward.repair.RowFilter;
import dev.steward.repair.RowSamples;
import dev.steward.repair.Verdict;
import dev.steward.restore.pipeline.PipelineGaps;
import dev.steward.text.Words;
import dev.steward.ui.command.RestoreCommands;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.FocusRequest;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.pipeline.PipelineFollowUp;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.ConnectedDialog;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** What differs between a live table and its earlier rows, and which of that to put back. */
public final class RepairViewModel extends ConnectedDialog {
    private static final int SAMPLES = 100;

    private static final int NO_SHARD = 0;

    /** The fields that a remedy can lead to. */
    public enum Input {
        KEY,
        WHERE
    }

    /** One side of a sample. A changed row has two lines. */
    public record Line(boolean earlier, List<String> values, Set<Integer> differing) {}

    public record Samples(List<String> columns, List<Line> lines) {}

    final List<RemedyOffers.Offer> otherBackups;
    final Loadable<ShownDiff> result;
    final Loadable<Samples> samples = loadable();
    final ObjectProperty<@Nullable Verdict> shown = new SimpleObjectProperty<>();
    final ObjectProperty<List<String>> key = new SimpleObjectProperty<>(List.of());
    final ObjectProperty<List<String>> columns = new SimpleObjectProperty<>(List.of());
    final StringProperty where = new SimpleStringProperty("");
    final BooleanProperty withChanged = new SimpleBooleanProperty();
    final BooleanProperty firesViews = new SimpleBooleanProperty();
    final ObjectProperty<Integer> shard = new SimpleObjectProperty<>(NO_SHARD);
    final FocusRequest<Input> focus = new FocusRequest<>();

    private final RepairLauncher launcher;
    private final Runnable afterwards;
    private final OpenDiff open = new OpenDiff();
    private final ObjectProperty<@Nullable ColumnMatch> knownColumns = new SimpleObjectProperty<>();
    private final BooleanProperty outdated = new SimpleBooleanProperty();
    private CompareRequest start;

    RepairViewModel(
            RepairLauncher launcher, CompareRequest start, List<RemedyOffers.Offer> otherBackups, Runnable afterwards) {
        super(launcher.reviews().context());
        this.launcher = launcher;
        this.start = start;
        this.otherBackups = otherBackups;
        this.afterwards = afterwards;
        result = context.<ShownDiff>loadable().announcedAs(title());
        if (!isUndelete()) {
            runs(() -> RestoreCommands.compare(
                            launcher.reviews().source(),
                            result.get().orElseThrow().diff().request(),
                            shard.get())
                    .on(context.connection()));
        }
        result.onChange(current -> {
            shown.set(null);
            if (current != null) {
                knownColumns.set(current.diff().columns());
                shown.set(current.verdicts().stream().findFirst().orElse(null));
            }
        });
        shard.addListener((property, old, current) -> compare());
        shown.addListener((property, old, verdict) -> loadSamples(verdict));
        Stream.<ObservableValue<?>>of(key, columns, where)
                .forEach(input -> input.addListener((property, old, current) -> outdated.set(true)));
        compare();
    }

    public boolean isUndelete() {
        return start.backup() == null;
    }

    public String title() {
        return isUndelete()
                ? Messages.of("repair.undeleteTitle", start.table())
                : Messages.of("repair.title", start.table());
    }

    public String caption() {
        Backup backup = start.backup();
        return backup == null
                ? Messages.of("repair.undeleteCaption")
                : Messages.of(
                        "repair.caption",
                        Words.listed(backup.name(), backup.info().started()));
    }

    @Override
    public ObservableValue<Boolean> commandReady() {
        return result.loaded().and(outdated.not());
    }

    /** As of the last comparison that succeeded. */
    public ObservableValue<@Nullable ColumnMatch> knownColumns() {
        return knownColumns;
    }

    /** Empty unless the backup is of several shards. */
    public List<Integer> shards() {
        return Optional.ofNullable(start.backup())
                .map(backup -> List.copyOf(backup.shards()))
                .filter(all -> all.size() > 1)
                .orElse(List.of());
    }

    /** Whether the form has changed since the comparison that is shown. */
    public BooleanExpression outdated() {
        return outdated;
    }

    /** Chosen columns are always changed back, so then there is nothing to ask. */
    public ObservableValue<Boolean> asksAboutChanged() {
        return result.map(current -> !isUndelete()
                        && current.diff().request().columns().isEmpty()
                        && current.total().of(Verdict.CHANGED) + current.total().of(Verdict.NEWER) > 0)
                .orElse(false);
    }

    public void compare() {
        CompareRequest base = start;
        List<String> chosenKey = key.get();
        List<String> chosenColumns = columns.get();
        String condition = where.get();
        int chosenShard = shard.get();
        outdated.set(false);
        result.load(job -> {
            Backup whole = base.backup();
            var request = new CompareRequest(
                    base.table(),
                    whole == null || chosenShard == NO_SHARD ? whole : whole.ofShard(chosenShard),
                    chosenKey,
                    RowFilter.parse(condition),
                    chosenColumns,
                    base.options());
            RowDiff diff = open.keep(launcher.repairs().compare(() -> request, context::server, job), job);
            return ShownDiff.of(diff, context.session(job));
        });
    }

    public void compareDroppedColumns() {
        columns.set(result.get().map(ShownDiff::droppedColumns).orElse(List.of()));
        compare();
    }

    public void switchTo(RemedyOffers.Offer otherBackup) {
        dismiss();
        otherBackup.action().run();
    }

    public void saveCsv() {
        result.get()
                .ifPresent(current -> context.saveFile(
                        Messages.of("repair.saveTitle"),
                        start.table().table() + "-differences.csv",
                        (file, job) -> current.diff().samples().saveAsCsv(file, job)));
    }

    public void review() {
        review(false);
    }

    /** The choices that make another comparison. */
    public RemedyOffers offers() {
        return RemedyOffers.NONE
                .on(Action.ROW_KEY, () -> focus.send(Input.KEY))
                .on(Action.ROW_FILTER, () -> focus.send(Input.WHERE))
                .on(Action.DROPPED_COLUMNS, this::compareDroppedColumns)
                .or(new RemedyOffers(choice -> start.options()
                        .with(choice.action())
                        .filter(next -> !next.equals(start.options()))
                        .map(next -> () -> {
                            start = start.with(next);
                            compare();
                        })))
                .or(context.taskRemedies(this::compare));
    }

    @Override
    public void dismiss() {
        result.clear();
        jobs.run(job -> open.close(), () -> {}, context.showing(title()));
        close();
    }

    /** What an accepted loss is, the plan then shows as a risk, which the user must tick. */
    private void review(boolean acceptsLoss) {
        RowDiff diff = result.get().orElseThrow().diff();
        var options =
                new RepairOptions(withChanged.get() && asksAboutChanged().getValue(), firesViews.get(), acceptsLoss);
        PlanViewModel review = launcher.reviews()
                .open(
                        title(),
                        isUndelete() ? Messages.of("repair.undeleteVerb") : Messages.of("repair.verb"),
                        job -> launcher.repairs().plan(diff, options, context.server(), job),
                        plan -> isUndelete()
                                ? RestoreCommands.undelete(diff.request(), options)
                                : RestoreCommands.repair(
                                        launcher.reviews().source(), diff.request(), shard.get(), options),
                        afterwards);
        review.offer(RemedyOffers.NONE
                        .on(Action.ACCEPT_LOSS, !acceptsLoss, () -> review(true))
                        .or(offers()))
                .afterSuccess(this::dismiss);
        Backup backup = diff.request().backup();
        if (backup != null) {
            PipelineFollowUp.addTo(
                    review,
                    launcher.reviews(),
                    (plan, session) -> PipelineGaps.afterRepair(
                            start.table(),
                            backup,
                            plan,
                            context.connection().tables(),
                            launcher.repairs().scratch(),
                            session));
        }
        if (start.options().acceptsLoss()) {
            review.requireTickFor(Note.risk(Messages.of("restore.lossIsAccepted")));
        }
        review.closedProperty().addListener((property, old, closed) -> {
            if (review.phaseProperty().get() == PlanViewModel.Phase.FAILED) {
                compare();
            }
        });
    }

    private void loadSamples(@Nullable Verdict verdict) {
        RowSamples source =
                result.get().map(current -> current.diff().samples()).orElse(null);
        if (verdict == null || source == null) {
            samples.clear();
            return;
        }
        samples.load(job -> new Samples(
                source.columns(),
                source.of(verdict, SAMPLES, job).stream()
                        .flatMap(sample -> Stream.of(
                                new Line(true, sample.earlier(), sample.differingColumns()),
                                new Line(false, sample.live(), sample.differingColumns())))
                        .filter(line -> !line.values.isEmpty())
                        .toList()));
    }
}
