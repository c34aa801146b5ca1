package dev.steward.table;

import dev.steward.schema.Definition;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.TokenSequence;
import java.util.Optional;

/**
 * Keeps a materialized view that is set aside from processing inserts. Detaching is not enough: the view must be
 * attached again to be dropped, and would then duplicate what its replacement writes.
 */
public final class PausedView {
    private static final String[] HEAD = {"SELECT", "*", "FROM", "("};
    private static final String[] TAIL = {")", "WHERE", "false"};

    private PausedView() {}

    /** Whether it would process an insert as soon as it is attached. */
    public static boolean isNeeded(Definition view) {
        return view.kind() == ObjectKind.MATERIALIZED_VIEW
                && !view.isRefreshable()
                && queryInside(view).isEmpty();
    }

    /**
     * Returns empty if the view needs no pause. Also returns empty if the server masks a credential in the query,
     * because rewriting the query would lose it.
     */
    public static Optional<Sql> muting(TableName name, Definition view, OnCluster cluster) {
        return isNeeded(view) && !view.hasMaskedSecret()
                ? Optional.of(modifying(name, cluster, "SELECT * FROM (" + view.clause("AS") + ") WHERE false"))
                : Optional.empty();
    }

    public static Optional<Sql> unmuting(TableName name, Definition view, OnCluster cluster) {
        return queryInside(view).map(query -> modifying(name, cluster, query));
    }

    public static Sql modifying(TableName view, OnCluster cluster, String query) {
        return Sql.of("ALTER TABLE ?? MODIFY QUERY ?", view, cluster, Sql.foreign(query));
    }

    private static Optional<String> queryInside(Definition view) {
        var query = new TokenSequence(view.clause("AS"));
        int close = query.size() - TAIL.length;
        return view.kind() == ObjectKind.MATERIALIZED_VIEW
                        && query.spells(0, HEAD)
                        && query.spells(close, TAIL)
                        && query.skip(HEAD.length - 1) == close + 1
                ? Optional.of(query.text(HEAD.length, close))
                : Optional.empty();
    }
}
