package dev.steward.restore.cluster;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.ClusterNode;
import dev.steward.clickhouse.Session;
import dev.steward.extract.ShardShare;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.restore.compare.RowLoad;
import dev.steward.restore.step.AcknowledgedStep;
import dev.steward.restore.step.load.LoadRows;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.OptionalLong;

/** Checks that the shards together have staged every row of a table exactly once. Each has computed the sharding key by itself. */
final class CheckShards extends AcknowledgedStep {
    record Share(ClusterNode node, LoadRows load) {
        long fingerprint(List<String> hashed, Job job) {
            Session own = node.session().within(job);
            return RowChecksum.of(load.names().aside(), load.load().storage(), hashed, Sql.of(""), own)
                    .fingerprint();
        }
    }

    private final List<Share> shares;
    private final boolean fingerprinted;
    private final TableName table;

    CheckShards(TableName table, List<Share> shares, boolean fingerprinted) {
        super(
                "Check that the shards together have each row of " + table + " once",
                Sql.of(""),
                new PreparationFacts.CheckShards());
        this.table = table;
        this.shares = shares;
        this.fingerprinted = fingerprinted;
    }

    @Override
    public boolean isPreparation() {
        return true;
    }

    @Override
    public void check(Session session) {}

    @Override
    protected void run(Session session) {
        RowLoad load = shares.get(0).load.load();
        var source = (ShardShare) load.source();
        List<SavedPartition> all = source.all().slices().stream()
                .filter(whole -> load.partitions().contains(whole.partition()))
                .map(whole -> source.sent().getOrDefault(whole.partition(), whole))
                .toList();
        for (SavedPartition whole : all) {
            long kept = shares.stream()
                    .mapToLong(share -> requireNonNull(share.load.loaded().get(whole.partition()))
                            .rows())
                    .sum();
            if (whole.rows() != SavedPartition.UNCOUNTED && kept != whole.rows()) {
                throw disagreement("They have kept " + Amounts.count(kept, "row") + " where the backup has "
                        + Amounts.number(whole.rows()) + ".");
            }
        }
        List<String> hashed = source.all().hashed();
        OptionalLong expected = SavedPartition.fingerprintOf(all);
        if (fingerprinted
                && expected.isPresent()
                && !hashed.isEmpty()
                && load.applied().isEmpty()
                && !Rows.areMerged(load.storage())
                && !Ttls.anyIn(load.storage())
                && shares.stream()
                                .mapToLong(share -> share.fingerprint(hashed, session.job()))
                                .sum()
                        != expected.getAsLong()) {
            throw disagreement("Their rows do not have the backup's fingerprint.");
        }
    }

    private Failure disagreement(String what) {
        return new Failure(
                "The shards do not agree on where the rows of " + table + " belong. " + what,
                "Check that the sharding key gives the same value on every node. It may depend on a dictionary, a time zone or the server's version.");
    }
}
