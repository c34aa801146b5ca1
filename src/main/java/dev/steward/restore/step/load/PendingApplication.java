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
record PendingApplication(SwapNames site, Definition table, List<PendingMutation> mutations) {
    private static final Sql COLUMN = Sql.name(PendingMutation.COLUMN);

    /** Before the rows are loaded. */
    List<Sql> preparing() {
        return mutations.isEmpty()
                ? List.of()
                : List.of(
                        Sql.of("ALTER TABLE ? ADD COLUMN IF NOT EXISTS ? Array(String)", site.aside(), COLUMN),
                        Sql.of(
                                "ALTER TABLE ?? MODIFY SETTING ? = 0",
                                site.aside(),
                                site.onCluster(),
                                Sql.name(TableSettings.MERGE_LIMIT)));
    }

    List<Sql> applying() {
        if (mutations.isEmpty()) {
            return List.of();
        }
        return Stream.concat(
                        mutations.stream().map(mutation -> mutation.applying(site.aside(), table)),
                        Stream.of(Sql.of("ALTER TABLE ? DROP COLUMN ?", site.aside(), COLUMN)))
                .toList();
    }

    void apply(Session session) {
        Session lenient = session.preferring(Map.of("allow_nondeterministic_mutations", "1"));
        applying().forEach(statement -> Mutation.run(statement, site.aside(), lenient));
    }

    /** After the checks, which may count on rows that have not been merged. */
    void resumeMerges(Session session) {
        if (!mutations.isEmpty()) {
            DeactivationState.of(table)
                    .resumingMerges(FoundTable.required(site.aside(), session), site.onCluster())
                    .forEach(session::execute);
        }
    }
}
