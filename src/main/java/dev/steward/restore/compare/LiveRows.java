package dev.steward.restore.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.rows.ManyTables;
import dev.steward.rows.Partition;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a comparison asks about the rows of live tables. The first question about a MergeTree table is also asked for the tables
 * that follow it. Any other table is asked about alone, and so are those of a query that the server rejects.
 */
final class LiveRows {
    /** All small tables of a group are scanned as soon as one of them has to be, so together they must stay small too. */
    private static final long SMALL = 2_000_000;

    private final Session session;
    private final Map<TableName, Definition> tables = new HashMap<>();
    private final Map<TableName, List<TableName>> groups = new HashMap<>();
    private final Answers<Long> counts;
    private final Answers<List<Partition>> partitions;
    private final Answers<String> signatures;
    private final Answers<RowChecksum> checksums = new Answers<>(this::checksumsOf);

    /** The answers to one question, by group of tables. */
    private final class Answers<V> {
        private final Function<List<TableName>, Map<TableName, V>> asking;
        private final IdentityHashMap<List<TableName>, Map<TableName, V>> known = new IdentityHashMap<>();

        Answers(Function<List<TableName>, Map<TableName, V>> asking) {
            this.asking = asking;
        }

        Optional<V> of(TableName table) {
            return Optional.ofNullable(groups.get(table))
                    .map(group -> known.computeIfAbsent(
                            group,
                            first -> ServerFailure.unlessRejected(() -> asking.apply(group))
                                    .orElse(Map.of())))
                    .map(answers -> answers.get(table));
        }
    }

    /** Takes the live objects in the order in which they will be asked about. */
    LiveRows(List<FoundTable> objects, Session session) {
        this.session = session;
        counts = new Answers<>(group -> ManyTables.counts(group, session));
        partitions =
                new Answers<>(group -> ManyTables.partitions(group, session).orElse(Map.of()));
        signatures = new Answers<>(group -> ManyTables.signatures(group, session));
        var group = new ArrayList<TableName>();
        for (FoundTable object : objects) {
            if (object.definition().kind() == ObjectKind.TABLE
                    && object.definition().isMergeTree()) {
                group = group.size() < ManyTables.SCANNED_AT_ONCE ? group : new ArrayList<>();
                group.add(object.name());
                groups.put(object.name(), group);
                tables.put(object.name(), object.definition());
            }
        }
    }

    long count(FoundTable object) {
        return counts.of(object.name()).orElseGet(() -> object.rows(session));
    }

    /** Empty if the user may not see the parts. */
    Optional<List<Partition>> partitions(TableName holder) {
        return partitions.of(holder).or(() -> Partition.allOf(holder, session));
    }

    String signature(FoundTable object) {
        return signatures
                .of(object.name())
                .orElseGet(() -> Rows.signatureOf(object.name(), object.definition(), session));
    }

    /** Over all rows and all stored columns. Empty unless the table is small. */
    Optional<RowChecksum> checksumIfSmall(TableName holder) {
        return isSmall(holder) ? checksums.of(holder) : Optional.empty();
    }

    private Map<TableName, RowChecksum> checksumsOf(List<TableName> group) {
        var scopes = new ArrayList<RowChecksum.Scope>();
        for (TableName table : group) {
            Definition definition = requireNonNull(tables.get(table));
            List<String> columns = Rows.storedColumns(definition);
            if (isSmall(table) && RowChecksum.hashable(definition).equals(columns)) {
                scopes.add(new RowChecksum.Scope(table, definition, columns, List.of()));
            }
        }
        return RowChecksum.byPartition(scopes, session).entrySet().stream()
                .collect(toMap(
                        table -> table.getKey().name(),
                        table -> table.getValue().values().stream().reduce(new RowChecksum(0, 0), RowChecksum::plus)));
    }

    private boolean isSmall(TableName table) {
        return partitions
                .of(table)
                .filter(all -> all.stream().mapToLong(Partition::bytes).sum() <= SMALL)
                .isPresent();
    }
}
