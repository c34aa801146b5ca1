package dev.steward.ingest.remedy;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.ingest.table.CdcErrors;
import dev.steward.ingest.table.CdcTable;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.CdcFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;

/** Copies an append table's rows into the table that deduplicates them. */
final class FillRows implements Step {

    /** In a table with more rows, the read-back checks only a sample of the keys. */
    private static final long MOST_COMPARED = 5_000_000;

    private final CdcTable source;
    private final TableName store;
    private final Sql columns;
    private final Sql rows;
    private final Sql key;
    private final CopyPolicies policies;
    private volatile boolean acknowledged;

    FillRows(CdcTable source, TableName store, Sql columns, Sql rows, Sql key, CopyPolicies policies) {
        this.source = source;
        this.store = store;
        this.columns = columns;
        this.rows = rows;
        this.key = key;
        this.policies = policies;
    }

    @Override
    public String description() {
        return "Fill " + store + " with the existing rows";
    }

    /** One thread keeps the rows in their order, which decides between equal versions. */
    @Override
    public Sql sql() {
        return Sql.of("INSERT INTO ? (?)\n?\nSETTINGS max_threads = 1, max_insert_threads = 1", store, columns, rows);
    }

    @Override
    public StepFacts facts() {
        return new CdcFacts.FillCurrentRows();
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SELECT, INSERT ON ?", store));
        policies.require(session);
    }

    @Override
    public String afterInterruption() {
        return store + " may lack rows, and has no view yet. Undo this entry, and create the view again.";
    }

    @Override
    public void apply(Session session) {
        CdcErrors.explaining(() -> session.patiently().execute(sql()));
        acknowledged = true;
    }

    /**
     * An insert reaches the source a moment before it passes the materialized view, so a key counts as missing only
     * after a second look.
     */
    @Override
    public Optional<Effect> readBack(Session session) {
        // An interrupted insert may have copied every key but not its newest version.
        if (!acknowledged) {
            return Optional.of(Effect.lacking(new Failure("Copying the rows into " + store + " was interrupted.", "")));
        }
        Sql hash = Sql.of("sipHash64(toString(tuple(?)))", key);
        Sql sampled = Sql.of("? % ? = 0", hash, source.size().rows() / MOST_COMPARED + 1);
        Sql stored = Sql.of("SELECT ? FROM ? WHERE ?", hash, store, sampled);
        Sql lacking = Sql.of("? WHERE ? AND ? NOT IN (?)", source.name(), sampled, hash, stored);
        Sql absent = Sql.of("SELECT DISTINCT toString(?) AS _steward_hash FROM ?", hash, lacking);
        List<String> missing = session.patiently().strings(Sql.of("? LIMIT 1000", absent));
        boolean whole = missing.isEmpty()
                || !session.patiently().exists(Sql.of("? AND _steward_hash IN ? LIMIT 1", absent, missing));
        return Optional.of(
                Effect.lacking(whole ? null : new Failure(store + " lacks keys that " + source.name() + " has.", "")));
    }
}
