package dev.steward.restore.plan;

import static java.util.Objects.requireNonNull;

import dev.steward.journal.Step;
import dev.steward.restore.compare.RestoreItem;
import dev.steward.restore.step.create.CheckViewQuery;
import dev.steward.restore.step.create.CreateObject;
import dev.steward.restore.step.create.FindMissedInserts;
import dev.steward.restore.step.load.LoadRows;
import dev.steward.schema.ObjectId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/** Plans the check of each new materialized view whose source is new too, for the moment when both are in place. */
final class ViewChecks {
    private final CreationOrder order;
    private final Map<ObjectId, ObjectSteps> planned = new HashMap<>();
    private final List<RestoreItem> waiting = new ArrayList<>();

    ViewChecks(CreationOrder order) {
        this.order = order;
    }

    /** Is told of every object, in the order of the plan. */
    void add(RestoreItem object, ObjectSteps steps) {
        planned.put(object.target(), steps);
        order.newSourceOf(object).ifPresent(source -> waiting.add(object));
    }

    /** By view, the checks that can run after the objects so far. */
    Map<ObjectId, Step> takeDue() {
        var due = new TreeMap<ObjectId, Step>();
        waiting.stream()
                .filter(view -> planned.keySet().containsAll(order.awaitedBy(view)))
                .forEach(view -> due.put(view.target(), checkOf(view)));
        waiting.removeIf(view -> due.containsKey(view.target()));
        return due;
    }

    private Step checkOf(RestoreItem view) {
        ObjectId source = order.newSourceOf(view).orElseThrow().target();
        if (order.awaitedBy(view).isEmpty()) {
            ObjectSteps filling = requireNonNull(planned.get(source));
            LongSupplier rows = () ->
                    filling.of(LoadRows.class).mapToLong(LoadRows::rowsLoaded).sum();
            return new FindMissedInserts(view.table(), source.table(), rows);
        }
        CreateObject creation = requireNonNull(planned.get(view.target()))
                .of(CreateObject.class)
                .filter(step -> !step.staging())
                .findFirst()
                .orElseThrow();
        return new CheckViewQuery(creation, source.table(), order.awaitedBy(view));
    }
}
