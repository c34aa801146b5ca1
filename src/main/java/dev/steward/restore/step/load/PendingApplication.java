package dev.steward.restore.step.load;

import dev.steward.clickhouse.Session;
import dev.steward.rows.Mutation;
import dev.steward.rows.PendingMutation;
import dev.steward.schema.Definition;
import dev.steward.schema.TableSettings;
import dev.steward.sql.Sql;
import dev.steward.table.DeactivationState;
import dev.steward.table.FoundTable;
import dev.steward.table.SwapNames;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Applies the mutations that were pending at a backup to a staged table. Until then, no merge may mix rows that they had reached with others. */
record PendingApplication(SwapNames names, Definition table, List<PendingMutation> mutations) {
    private static final Sql COLUMN = Sql.name(PendingMutation.COLUMN);

    /** Before the rows are loaded. */
    List<Sql> preparing() {
        Sql adding = Sql.of("ALTER TABLE ? ADD COLUMN IF NOT EXISTS ? Array(String)", names.aside(), COLUMN);
        Sql limit = Sql.name(TableSettings.MERGE_LIMIT);
        Sql holding = Sql.of("ALTER TABLE ?? MODIFY SETTING ? = 0", names.aside(), names.cluster(), limit);
        return mutations.isEmpty() ? List.of() : List.of(adding, holding);
    }

    List<Sql> applying() {
        if (mutations.isEmpty()) {
            return List.of();
        }
        return Stream.concat(
                        mutations.stream().map(mutation -> mutation.applying(names.aside(), table)),
                        Stream.of(Sql.of("ALTER TABLE ? DROP COLUMN ?", names.aside(), COLUMN)))
                .toList();
    }

    void apply(Session session) {
        Session lenient = session.preferring(Map.of("allow_nondeterministic_mutations", "1"));
        applying().forEach(statement -> Mutation.run(statement, names.aside(), lenient));
    }

    /** After the checks, which may count on rows that have not been merged. */
    void resumeMerges(Session session) {
        if (!mutations.isEmpty()) {
            DeactivationState.of(table)
                    .resumingMerges(FoundTable.required(names.aside(), session), names.cluster())
                    .forEach(session::execute);
        }
    }
}
