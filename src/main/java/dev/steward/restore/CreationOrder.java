package dev.steward.restore;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.steward.failure.Refusal;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Sorts objects so that each comes after all that it needs. */
final class CreationOrder {
    private CreationOrder() {}

    /** Needs outside the map's keys are taken as met. */
    static List<TableName> of(Map<TableName, Set<TableName>> needs) {
        var waitingFor = new TreeMap<TableName, Set<TableName>>();
        var neededBy = new HashMap<TableName, List<TableName>>();
        var ready = new PriorityQueue<TableName>();
        needs.forEach((name, needed) -> {
            Set<TableName> unmet =
                    needed.stream().filter(needs::containsKey).collect(Collectors.toCollection(HashSet::new));
            unmet.forEach(need ->
                    neededBy.computeIfAbsent(need, key -> new ArrayList<>()).add(name));
            waitingFor.put(name, unmet);
            if (unmet.isEmpty()) {
                ready.add(name);
            }
        });
        var order = new ArrayList<TableName>();
        while (!ready.isEmpty()) {
            TableName next = ready.remove();
            order.add(next);
            waitingFor.remove(next);
            for (TableName dependent : neededBy.getOrDefault(next, List.of())) {
                Set<TableName> unmet = requireNonNull(waitingFor.get(dependent));
                unmet.remove(next);
                if (unmet.isEmpty()) {
                    ready.add(dependent);
                }
            }
        }
        if (!waitingFor.isEmpty()) {
            throw new Refusal(
                    "These objects need each other, so none can be created first: "
                            + waitingFor.keySet().stream()
                                    .map(TableName::toString)
                                    .collect(joining(", ")) + ".",
                    "Create one of them by hand without its reference, restore the others, and then alter it.");
        }
        return order;
    }
}
