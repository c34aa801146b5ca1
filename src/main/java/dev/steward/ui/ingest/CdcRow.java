package dev.steward.ui.ingest;

import dev.steward.ingest.health.Health;
import dev.steward.ingest.health.ScanResult;
import dev.steward.ingest.table.CdcTable;
import dev.steward.sql.TableName;
import dev.steward.text.Words;
import dev.steward.ui.model.Messages;

/** A table in the list, and how far its check has come. */
public record CdcRow(ScanResult outcome, Phase phase) {

    public enum Phase {
        IDLE,
        QUEUED,
        RUNNING
    }

    public CdcTable table() {
        return outcome.table();
    }

    public TableName name() {
        return table().name();
    }

    public boolean hasDuplicates() {
        return outcome.found().filter(Health::hasDuplicates).isPresent();
    }

    /** "29,000 rows · Streamkap · upsert" */
    public String facts() {
        return Words.listed(Messages.count("noun.row", table().size().rows()), table().origin());
    }
}
