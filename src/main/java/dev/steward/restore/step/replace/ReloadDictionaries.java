package dev.steward.restore.step.replace;

import dev.steward.journal.facts.PreparationFacts;
import dev.steward.restore.step.AcknowledgedStatements;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.SwapNames;
import java.util.List;

/** A dictionary keeps the rows that it has loaded, whatever happens to its source. */
public final class ReloadDictionaries extends AcknowledgedStatements {

    public ReloadDictionaries(SwapNames source, List<TableName> dictionaries) {
        super(
                "Reload the dictionaries that read " + source.name(),
                dictionaries.stream()
                        .map(dictionary -> Sql.of("SYSTEM RELOAD DICTIONARY? ?", source.cluster(), dictionary))
                        .toList(),
                Sql.of("SYSTEM RELOAD DICTIONARY ON *.*"),
                new PreparationFacts.ReloadDictionaries());
    }
}
