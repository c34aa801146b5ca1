package dev.steward.clickhouse;

import dev.steward.sql.Sql;
import java.time.Duration;
import java.util.Map;

/**
 * One statement, and what is sent along with it.
 *
 * @param parameters settings and other parameters of the HTTP request
 */
record Request(Sql sql, Map<String, String> parameters, Duration timeout, boolean hasResult) {
    Request(Sql sql, Map<String, String> parameters, Duration timeout) {
        this(sql, parameters, timeout, true);
    }

    Request withoutResult() {
        return new Request(sql, parameters, timeout, false);
    }
}
