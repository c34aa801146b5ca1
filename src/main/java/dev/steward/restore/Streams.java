package dev.steward.restore;

import static java.util.Objects.requireNonNull;

import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Finds what would start consuming or refreshing the moment that it is created. */
final class Streams {
    private Streams() {}

    /** A consumer alone reads nothing: it starts when a materialized view reads from it. What needs a held object is held too. */
    static Set<ObjectId> heldBack(
            List<List<ObjectId>> levels,
            Map<ObjectId, Set<ObjectId>> needs,
            Map<ObjectId, Wanted> wanted,
            Map<ObjectId, Definition> outside,
            Dependents dependents) {
        Predicate<ObjectId> consumes = id -> Optional.ofNullable(wanted.get(id))
                .map(Wanted::definition)
                .or(() -> Optional.ofNullable(outside.get(id)))
                .filter(definition -> TableEngine.of(definition).isConsumer())
                .isPresent();
        var held = new HashSet<ObjectId>();
        levels.stream().flatMap(List::stream).forEach(id -> {
            Definition definition = requireNonNull(wanted.get(id)).definition();
            Set<ObjectId> needed = requireNonNull(needs.get(id));
            boolean starts = definition.kind() == ObjectKind.MATERIALIZED_VIEW
                    ? definition.isRefreshable() || needed.stream().anyMatch(consumes)
                    : consumes.test(id) && dependents.anyFiresOn(id);
            if (starts || needed.stream().anyMatch(held::contains)) {
                held.add(id);
            }
        });
        return held;
    }
}
