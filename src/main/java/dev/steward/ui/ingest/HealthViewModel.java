package dev.steward.ui.ingest;

import static java.util.stream.Collectors.joining;

import dev.steward.ingest.access.Grantee;
import dev.steward.ingest.access.RoleSetting;
import dev.steward.ingest.health.Health;
import dev.steward.ingest.health.ScanLimits;
import dev.steward.ingest.remedy.MergePlanner;
import dev.steward.journal.Note;
import dev.steward.text.Times;
import dev.steward.text.Words;
import dev.steward.ui.command.Command;
import dev.steward.ui.dialog.PromptViewModel;
import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.screen.ConnectedModel;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** One table: what its check found, and the remedies. */
public final class HealthViewModel extends ConnectedModel {
    final ObservableValue<@Nullable CdcRow> row;
    final SelectableRows<Health.PartitionCounts> partitions = new SelectableRows<>(Health.PartitionCounts::id);
    final KeysViewModel keys;

    private final PlanReviews reviews;
    private final CdcChecks checks;
    private final ObjectProperty<@Nullable Health> health = new SimpleObjectProperty<>();

    /** What the latest merge of the table on show has done. */
    private final Loadable<String> merged = loadable();

    HealthViewModel(PlanReviews reviews, CdcChecks checks, ObservableValue<@Nullable CdcRow> row) {
        super(reviews.context());
        this.reviews = reviews;
        this.checks = checks;
        this.row = row;
        keys = new KeysViewModel(context, health);
        row.addListener((property, old, current) -> {
            if (old == null || current == null || !old.name().equals(current.name())) {
                merged.clear();
                partitions.select(List.of());
            }
            health.set(current == null ? null : current.outcome().health());
        });
        health.addListener(
                (property, old, current) -> partitions.setRows(current == null ? null : current.partitions()));
    }

    public ReadOnlyObjectProperty<@Nullable Health> health() {
        return health;
    }

    public ObservableValue<String> definition() {
        return row.map(CdcRow::table)
                .map(table -> Words.listed(
                        Messages.of("health.key", table.key().isEmpty() ? "tuple()" : String.join(", ", table.key())),
                        table.version()
                                .map(column -> Messages.of("health.version", column.name()))
                                .orElse(""),
                        table.deleteColumn()
                                .map(column -> Messages.of("health.deletes", column.name()))
                                .orElse(""),
                        table.partitionKey().isEmpty()
                                ? ""
                                : Messages.of("health.partitionsNamed", table.partitionKey())));
    }

    public ObservableValue<String> cost() {
        return row.map(current -> ScanLimits.DEFAULT.costOf(current.table()));
    }

    public ObservableValue<String> checkedAt() {
        return health.map(found -> found.isEstimate()
                ? Messages.of("health.estimated", Times.exact(found.checkedAt()))
                : Messages.of("health.checked", Times.exact(found.checkedAt())));
    }

    public ObservableValue<List<HealthMetric>> metrics() {
        return health.map(HealthMetric::of).orElse(List.of());
    }

    /** A failure has a pane of its own. */
    public ObservableValue<List<Note>> notes() {
        return row.map(current ->
                current.outcome().failure() == null ? current.outcome().notes() : List.<Note>of());
    }

    public ObservableValue<@Nullable String> merged() {
        return merged.valueProperty();
    }

    public ObservableValue<JobItem> job() {
        return row.map(current -> checks.jobOf(current).orElse(null));
    }

    public ObservableValue<Boolean> mergeable() {
        return health.map(found -> found.hasDuplicates() && found.total().waiting() > 0)
                .orElse(false);
    }

    public void check() {
        checks.start(Stream.ofNullable(row.getValue()).toList());
    }

    public void cancel() {
        checks.cancel(Stream.ofNullable(row.getValue()).toList());
    }

    /** The selected partitions, or else all that have duplicates waiting. */
    public void merge() {
        Health found = health.get();
        if (found == null) {
            return;
        }
        List<String> ids = partitions.selection().getValue().stream()
                .map(Health.PartitionCounts::id)
                .toList();
        Instant asked = clock().instant();
        reviews.open(
                Messages.of("health.mergeNamed", found.table().name()),
                Messages.of("health.mergeTitle"),
                job -> MergePlanner.plan(found.table().name(), ids, ScanLimits.DEFAULT, context.server(), job),
                plan -> Command.of("ingest merge", found.table().name()).each("--partition", ids),
                () -> {
                    merged.load(job -> reviews.journal().read().entries().stream()
                            .filter(entry -> entry.startedAt().isAfter(asked))
                            .map(MergePlanner::outcomeOf)
                            .collect(joining()));
                    check();
                });
    }

    public void createView() {
        Optional.ofNullable(row.getValue())
                .ifPresent(
                        current -> context.open(new CurrentRowsViewModel(reviews, current.table(), checks::refresh)));
    }

    public void readFinal() {
        var question = new PromptViewModel.Question(
                Messages.of("health.readWithFinal"),
                Messages.of("health.roleUsersGetFinal"),
                Messages.of("health.role"),
                Messages.of("common.review"));
        jobs.read(
                job -> Grantee.all(Grantee.Kind.ROLE, context.session(job)),
                roles -> context.open(new PromptViewModel(jobs, question, "", roles, this::reviewFinal)),
                context.showing(Messages.of("health.rolesCannotBeListed")));
    }

    private void reviewFinal(String role, Runnable closePrompt) {
        reviews.open(
                        Messages.of("health.setFinal1"),
                        Messages.of("health.set"),
                        job -> RoleSetting.readFinal(role, context.server(), job),
                        plan -> Command.of("ingest final", role),
                        () -> {})
                .afterSuccess(closePrompt);
    }
}
