package dev.steward.restore.step.replace;

import dev.steward.clickhouse.Session;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.restore.step.AcknowledgedStep;
import dev.steward.restore.step.StatementsStep;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.SwapNames;
import java.util.List;

/** A dictionary keeps the rows that it has loaded, whatever happens to its source. */
public final class ReloadDictionaries extends AcknowledgedStep {

    private final List<Sql> statements;

    public ReloadDictionaries(SwapNames source, List<TableName> dictionaries) {
        this(
                source.name(),
                dictionaries.stream()
                        .map(dictionary -> Sql.of("SYSTEM RELOAD DICTIONARY? ?", source.cluster(), dictionary))
                        .toList());
    }

    private ReloadDictionaries(TableName source, List<Sql> statements) {
        super(
                "Reload the dictionaries that read " + source,
                Sql.join(";\n", statements),
                new PreparationFacts.ReloadDictionaries());
        this.statements = statements;
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SYSTEM RELOAD DICTIONARY ON *.*"));
    }

    @Override
    protected void run(Session session) {
        statements.forEach(StatementsStep.uninterruptible(session)::execute);
    }
}
