package dev.steward.repair;

import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/**
 * A table in the scratch engine with each row that is on only one side, and its {@link Verdict}. A changed row is there twice, once for
 * each side.
 *
 * @param unique whether no key has two different rows on either side. Finding out takes a scan, which most repairs do not need.
 */
record DifferingRows(TableName name, Supplier<Boolean> unique) {
    boolean isUnique() {
        return unique.get();
    }

    /** Whether the key of an ambiguous row has more rows than one on each side. */
    boolean hasAmbiguousCopies(Session local) {
        return local.exists(Sql.of(
                "SELECT 1 FROM ? GROUP BY steward_key HAVING countIf(steward_verdict = 'AMBIGUOUS') > 0 AND count() > 2 LIMIT 1",
                name));
    }

    /** The IDs of the partitions that have chosen rows with one of these verdicts, on either side. */
    List<String> partitionsWith(Collection<Verdict> verdicts, Session local) {
        String query =
                "SELECT DISTINCT steward_partition FROM ? WHERE steward_chosen AND steward_verdict IN ? ORDER BY 1";
        return local.strings(
                Sql.of(query, name, verdicts.stream().map(Verdict::name).toList()));
    }

    /** What follows FROM, for the chosen rows of one side that have one of these verdicts. */
    Sql rows(boolean earlier, Collection<Verdict> verdicts) {
        return Sql.of(
                "? WHERE steward_chosen AND steward_earlier = ? AND steward_verdict IN ?",
                name,
                earlier ? 1 : 0,
                verdicts.stream().map(Verdict::name).toList());
    }

    /** What follows FROM, for each such pair of rows, under the aliases steward_then and steward_live. Equal copies make one pair each. */
    Sql pairs(Collection<Verdict> verdicts) {
        return Sql.of(
                "(SELECT * FROM ?) AS steward_live INNER JOIN (SELECT * FROM ? LIMIT 1 BY steward_key) AS steward_then ON steward_live.steward_key = steward_then.steward_key",
                rows(false, verdicts),
                rows(true, verdicts));
    }
}
