package dev.steward.extract;

import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The rows of a backup that belong to one shard. All rows are sent, and the shard keeps its own.
 *
 * @param sent by partition, the count and the fingerprint of all rows. The shares of one table fill it together.
 */
public record ShardShare(RowSource all, Sql condition, Map<String, SavedPartition> sent) implements RowSource {
    @Override
    public String share() {
        return condition.text();
    }

    @Override
    public Definition storage() {
        return all.storage();
    }

    @Override
    public List<SavedPartition> slices() {
        return all.slices().stream()
                .map(whole -> SavedPartition.uncounted(whole.partition(), whole.label(), whole.bytes()))
                .toList();
    }

    @Override
    public boolean isSequential() {
        return all.isSequential();
    }

    @Override
    public int position() {
        return all.position();
    }

    @Override
    public List<String> hashed() {
        return List.of();
    }

    @Override
    public List<String> unrestorable(List<SavedPartition> chosen) {
        return all.unrestorable(wholes(chosen));
    }

    @Override
    public List<String> warnings() {
        return all.warnings();
    }

    @Override
    public List<String> notes() {
        return all.notes();
    }

    @Override
    public List<PendingMutation> pending(List<SavedPartition> chosen) {
        return all.pending(wholes(chosen));
    }

    @Override
    public Sql statement(TableName into, List<String> columns) {
        return new KeptRows(condition).statement(into, columns, this::storage);
    }

    @Override
    public void prepare(List<SavedPartition> chosen, Job job) {
        all.prepare(wholes(chosen), job);
    }

    @Override
    public SavedPartition load(
            SavedPartition partition, TableName into, String queryId, LoadOptions options, Session target) {
        var kept = new KeptRows(condition);
        SavedPartition whole = wholes(List.of(partition)).get(0);
        // Rows must stay in their order, because the later of two rows wins in a merge.
        Session inOrder = LosslessSettings.readingInOrder(target);
        sent.put(partition.partition(), all.load(whole, into, queryId, options.keeping(kept), inOrder));
        return partition.counted(kept.count(), null);
    }

    @Override
    public Sql sample(int rows, Job job) {
        return Sql.of("(SELECT * FROM ? WHERE ?)", all.sample(rows, job), condition);
    }

    private List<SavedPartition> wholes(List<SavedPartition> chosen) {
        Set<String> partitions = chosen.stream().map(SavedPartition::partition).collect(toSet());
        return all.slices().stream()
                .filter(whole -> partitions.contains(whole.partition()))
                .toList();
    }
}
