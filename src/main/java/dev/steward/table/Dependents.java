package dev.steward.table;

import dev.steward.clickhouse.Session;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.References;
import dev.steward.sql.TableName;
import dev.steward.sql.TokenSequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The views and dictionaries on a server, by the objects that they read or write. They are read from the server on
 * first use.
 */
public final class Dependents {
    private final Session session;
    private final Set<ObjectId> restored;
    private @Nullable List<LiveObject> all;
    private @Nullable Map<ObjectId, List<LiveObject>> byTarget;

    public Dependents(Session session, Set<ObjectId> restored) {
        this.session = session;
        this.restored = restored;
    }

    public List<LiveObject> of(ObjectId id) {
        if (byTarget == null) {
            var found = new HashMap<ObjectId, List<LiveObject>>();
            for (LiveObject object : all()) {
                new References(ObjectId.of(object.name()), object.definition(), ObjectId::isTable)
                        .all()
                        .forEach(target -> found.computeIfAbsent(target, absent -> new ArrayList<>())
                                .add(object));
            }
            byTarget = found;
        }
        return byTarget.getOrDefault(id, List.of());
    }

    /** The dependents that are not being restored themselves. */
    public List<LiveObject> untouched(ObjectId id) {
        return of(id).stream()
                .filter(object -> !restored.contains(ObjectId.of(object.name())))
                .toList();
    }

    public List<TableName> dictionariesOn(ObjectId id) {
        return of(id).stream()
                .filter(object -> object.definition().kind() == ObjectKind.DICTIONARY)
                .map(LiveObject::name)
                .toList();
    }

    public boolean anyFiresOn(ObjectId id) {
        return !firingOn(id).isEmpty();
    }

    /** The materialized views that process each insert into the table. */
    public List<LiveObject> firingOn(ObjectId id) {
        return of(id).stream()
                .filter(object -> sourceOf(object.definition()).equals(Optional.of(id.table())))
                .toList();
    }

    /** Returns the table itself, and every table whose inserts reach it through materialized views, or Buffer, Distributed and Alias tables. */
    public Set<TableName> leadingTo(TableName table) {
        var found = new HashSet<>(Set.of(table));
        Map<TableName, Set<ObjectId>> forwarding = forwardingTables();
        for (int known = 0; known < found.size(); ) {
            known = found.size();
            for (LiveObject view : all()) {
                TableName into =
                        view.definition().target().orElseGet(() -> Rows.holderOf(view.name(), view.definition()));
                sourceOf(view.definition())
                        .filter(any -> found.contains(into))
                        .ifPresent(source -> found.addAll(List.of(source, view.name())));
            }
            forwarding.forEach((name, targets) -> {
                if (found.stream().map(ObjectId::of).anyMatch(targets::contains)) {
                    found.add(name);
                }
            });
        }
        return found;
    }

    /** The tables that pass their inserts on, each with what it refers to. */
    private Map<TableName, Set<ObjectId>> forwardingTables() {
        var schema = new LiveSchema(session);
        List<ObjectId> ids = schema.engines(schema.databases()).entrySet().stream()
                .filter(table -> List.of("Buffer", "Distributed", "Alias").contains(table.getValue()))
                .map(table -> ObjectId.of(table.getKey()))
                .toList();
        var targets = new HashMap<TableName, Set<ObjectId>>();
        schema.definitions(ids)
                .forEach((id, table) -> targets.put(id.table(), new References(id, table, ObjectId::isTable).all()));
        return targets;
    }

    private List<LiveObject> all() {
        if (all == null) {
            all = new LiveSchema(session).viewsAndDictionaries();
        }
        return all;
    }

    /** The table whose inserts a materialized view processes. Empty for any other object. */
    public static Optional<TableName> sourceOf(Definition view) {
        return PausedView.isNeeded(view) ? sourceOnceResumed(view) : Optional.empty();
    }

    /** Like {@link #sourceOf}, but also for a view that is paused. */
    public static Optional<TableName> sourceOnceResumed(Definition view) {
        if (view.kind() != ObjectKind.MATERIALIZED_VIEW || view.isRefreshable()) {
            return Optional.empty();
        }
        var query = new TokenSequence(view.clause("AS"));
        return sourceIn(query, 0, query.size(), Map.of());
    }

    /**
     * Follows the FROM that stands outside all brackets.
     *
     * @param outer where the bracket of each CTE of the enclosing queries opens
     */
    private static Optional<TableName> sourceIn(TokenSequence query, int from, int to, Map<String, Integer> outer) {
        var ctes = new HashMap<>(outer);
        int source = from;
        for (int at = from; at < to; at = query.skip(at)) {
            if (query.spells(at + 1, "AS", "(")) {
                ctes.put(query.get(at).value(), at + 2);
            } else if (query.get(at).is("FROM")
                    && !query.get(at - 1).isAny("DISTINCT", ".", ",", "SELECT", "AS")
                    && (query.get(at + 2).is(".")
                            || query.get(at + 1).is("(")
                            || ctes.containsKey(query.get(at + 1).value())
                            || query.get(at + 2).is("("))) {
                source = at + 1;
                break;
            }
        }
        if (query.get(source + 1).is(".")) {
            return Optional.of(new TableName(
                    query.get(source).value(), query.get(source + 2).value()));
        }
        // A CTE that names itself must not be followed again.
        Integer open = query.get(source).is("(")
                ? Integer.valueOf(source)
                : ctes.remove(query.get(source).value());
        return open == null ? Optional.empty() : sourceIn(query, open + 1, query.skip(open) - 1, ctes);
    }
}
