package dev.steward.table;

import dev.steward.schema.Definition;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableSettings;
import dev.steward.schema.Ttls;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The TTLs and the merge setting that are switched off while a table is set aside, kept so that they can be put back.
 *
 * @param uuid null in a database without UUIDs, or until the database has chosen one
 * @param ttl the table's TTL, which would go on deleting rows
 * @param mergeLimit the table's own value of {@link TableSettings#MERGE_LIMIT}; empty if it has none
 */
public record DeactivationState(@Nullable UUID uuid, String ttl, Map<String, String> columnTtls, String mergeLimit) {
    public static DeactivationState of(Definition definition) {
        if (definition.kind() != ObjectKind.TABLE || !definition.isMergeTree()) {
            return known(definition.uuid());
        }
        ParsedDefinition parsed = ParsedDefinition.of(definition);
        var columnTtls = new TreeMap<String, String>();
        parsed.columns().forEach((column, parts) -> {
            if (!parts.ttl().isEmpty()) {
                columnTtls.put(column, parts.type() + " TTL " + parts.ttl());
            }
        });
        return new DeactivationState(
                definition.uuid(),
                parsed.clause("TTL"),
                columnTtls,
                parsed.settings().getOrDefault(TableSettings.MERGE_LIMIT, ""));
    }

    /** For a table in which nothing was switched off. */
    public static DeactivationState known(@Nullable UUID uuid) {
        return new DeactivationState(uuid, "", Map.of(), "");
    }

    public DeactivationState withUuid(@Nullable UUID chosen) {
        return new DeactivationState(chosen, ttl, columnTtls, mergeLimit);
    }

    /**
     * Whether the found table is this one. Without a UUID, any table counts, and the earlier steps have to be trusted.
     */
    public boolean is(Optional<FoundTable> found) {
        return found.filter(table -> uuid == null || uuid.equals(table.uuid())).isPresent();
    }

    public List<Sql> removingTtls(TableName table, OnCluster cluster) {
        var statements = new ArrayList<Sql>();
        if (!ttl.isEmpty()) {
            statements.add(Sql.of("ALTER TABLE ?? REMOVE TTL", table, cluster));
        }
        columnTtls
                .keySet()
                .forEach(column -> statements.add(
                        Sql.of("ALTER TABLE ?? MODIFY COLUMN ? REMOVE TTL", table, cluster, Sql.name(column))));
        return statements;
    }

    public List<Sql> returningTtls(TableName table, OnCluster cluster) {
        var statements = new ArrayList<Sql>();
        if (!ttl.isEmpty()) {
            statements.add(Sql.of("ALTER TABLE ?? MODIFY TTL ?", table, cluster, Sql.foreign(ttl)));
        }
        columnTtls.forEach((column, text) -> statements.add(
                Sql.of("ALTER TABLE ?? MODIFY COLUMN ? ?", table, cluster, Sql.name(column), Sql.foreign(text))));
        return statements;
    }

    /** Returns the TTLs that have not been put back on the table yet. */
    public DeactivationState lackedBy(FoundTable found) {
        DeactivationState present = of(found.definition());
        var lacking = new TreeMap<>(columnTtls);
        lacking.keySet().removeAll(present.columnTtls.keySet());
        return new DeactivationState(uuid, present.ttl.isEmpty() ? ttl : "", lacking, mergeLimit);
    }

    /** Whether its TTLs may change the values of a row, and not only delete it. */
    public boolean changesValues() {
        return !columnTtls.isEmpty() || Ttls.removing(ttl).stream().anyMatch(Ttls.Rule::rollsUp);
    }

    public boolean hasTtls() {
        return !ttl.isEmpty() || !columnTtls.isEmpty();
    }

    /** Returns no statement unless the table's merges are still switched off. */
    public List<Sql> resumingMerges(FoundTable found, OnCluster cluster) {
        if (!of(found.definition()).mergeLimit.equals("0") || mergeLimit.equals("0")) {
            return List.of();
        }
        Sql setting = Sql.name(TableSettings.MERGE_LIMIT);
        Sql command = mergeLimit.isEmpty()
                ? Sql.of("RESET SETTING ?", setting)
                : Sql.of("MODIFY SETTING ? = ?", setting, Sql.foreign(mergeLimit));
        return List.of(Sql.of("ALTER TABLE ?? ?", found.name(), cluster, command));
    }
}
