package dev.steward.restore.step.load;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.Step;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.restore.request.Losses;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.step.AcknowledgedStatements;
import dev.steward.rows.Expiry;
import dev.steward.schema.Definition;
import dev.steward.schema.Ttls;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import java.util.ArrayList;
import java.util.List;

/** Ends the hold on the TTL of a table that the server has restored, or takes the TTL away. */
public final class ReleaseTtl extends AcknowledgedStatements {

    private ReleaseTtl(String verb, TableName table, List<Sql> statements) {
        super(
                verb + table,
                statements,
                Sql.of("SYSTEM TTL MERGES ON ?", table),
                new PreparationFacts.ReleaseTtl(table.database()));
    }

    /** Before the server restores the rows, so that none is removed unseen. */
    public static Sql holding(TableName table, OnCluster cluster) {
        return Sql.of("SYSTEM STOP TTL MERGES? ?", cluster, table);
    }

    /** No step for a table that has no TTL. Refuses while rows have expired and the user has not said what is to become of them. */
    public static Noted<List<Step>> of(
            TableName table,
            Definition definition,
            TableName shownAs,
            OnCluster cluster,
            RestoreOptions options,
            Session session) {
        if (!Ttls.anyIn(definition)) {
            return Noted.of(List.of());
        }
        var statements = new ArrayList<>(List.of(Sql.of("SYSTEM START TTL MERGES? ?", cluster, table)));
        if (options.removesTtls()) {
            statements.addAll(0, DeactivationState.of(definition).removingTtls(table, cluster));
            return Noted.of(
                    List.of(new ReleaseTtl("Remove the TTLs of ", table, statements)),
                    Note.info(shownAs + " comes back without its TTLs. Add them again when you have what you need."));
        }
        String expired = Losses.requireUnexpired(shownAs, Expiry.in(table, definition, session), options, true);
        List<Note> notes = expired.isEmpty() ? List.of() : List.of(Note.risk(expired));
        return new Noted<>(List.of(new ReleaseTtl("Start the TTL of ", table, statements)), notes);
    }
}
