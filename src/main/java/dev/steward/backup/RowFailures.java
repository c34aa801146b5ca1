package dev.steward.backup;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.rows.Mutation;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/** The tables whose rows could not be saved, and why. One table's failure does not stop the others. It is safe to share between threads. */
final class RowFailures {
    /** Another try may work for these tables. */
    private final Map<TableName, String> failed = new ConcurrentSkipListMap<>();

    /** Another try by the same user would fail again for these tables. */
    private final Map<TableName, String> impossible = new ConcurrentSkipListMap<>();

    private final Set<TableName> notFound = ConcurrentHashMap.newKeySet();
    private final Map<TableName, Mutation> unfinishedMutations = new ConcurrentHashMap<>();

    /** Empty if the table has failed, now or earlier. A failure that is not about this table is thrown. */
    <T> Optional<T> attempt(TableName table, Supplier<T> work) {
        try {
            return failed.containsKey(table) || impossible.containsKey(table)
                    ? Optional.empty()
                    : Optional.of(work.get());
        } catch (ServerFailure failure) {
            switch (failure.kind()) {
                case MISSING_GRANT -> cannotSave(table, requireNonNull(failure.getMessage()));
                case REJECTED, UNKNOWN_COLUMN -> fail(table, failure.problem());
                case UNKNOWN_TABLE, UNKNOWN_DATABASE -> {
                    notFound.add(table);
                    fail(table, failure.problem());
                }
                default -> throw failure;
            }
            return Optional.empty();
        }
    }

    /** The first reason stays. */
    void fail(TableName table, String why) {
        failed.putIfAbsent(table, why);
    }

    /** Replaces any earlier reason. The failure then counts even if the table turns out to have been dropped. */
    void failEvenIfDropped(TableName table, String why) {
        notFound.remove(table);
        failed.put(table, why);
    }

    /** For rows that were chosen, and that this user cannot get from the server. */
    void cannotSave(TableName table, String why) {
        impossible.putIfAbsent(table, why);
    }

    /** If the table fails, its reason names this mutation. */
    void noteMutation(TableName table, Mutation unfinished) {
        unfinishedMutations.put(table, unfinished);
    }

    boolean hasFailed(TableName table) {
        return failed.containsKey(table);
    }

    boolean wasNotFound(TableName table) {
        return notFound.contains(table);
    }

    /** For a table that was dropped, which is no failure of the backup. */
    void forget(TableName table) {
        failed.remove(table);
    }

    Set<TableName> impossible() {
        return impossible.keySet();
    }

    Map<TableName, String> reasons() {
        var reasons = new TreeMap<>(failed);
        reasons.putAll(impossible);
        return reasons;
    }

    /** A phrase for each table for which another try may work. */
    List<String> skipped() {
        return failed.entrySet().stream()
                .map(table -> "the rows of " + table.getKey() + " ("
                        + table.getValue().replaceFirst("\\.$", "")
                        + Optional.ofNullable(unfinishedMutations.get(table.getKey()))
                                .map(mutation -> ". Its mutation " + mutation.id()
                                        + " has not finished: wait for it, or end it with KILL MUTATION")
                                .orElse("")
                        + ")")
                .toList();
    }
}
