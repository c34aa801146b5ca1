package dev.steward.clickhouse;

import dev.steward.sql.Sql;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One statement, and what is sent along with it.
 *
 * @param parameters settings and other parameters of the HTTP request
 * @param node the display name of the node that must have answered; empty for any
 */
record Request(Sql sql, Map<String, String> parameters, Duration timeout, boolean hasResult, String node) {
    Request(Sql sql, Map<String, String> parameters, Duration timeout) {
        this(sql, parameters, timeout, true, "");
    }

    Request withoutResult() {
        return new Request(sql, parameters, timeout, false, node);
    }

    Request with(Map<String, String> moreParameters) {
        var all = new HashMap<>(parameters);
        all.putAll(moreParameters);
        return new Request(sql, all, timeout, hasResult, node);
    }

    Request answeredBy(String displayName) {
        return new Request(sql, parameters, timeout, hasResult, displayName);
    }

    /** For a query that has to pass a proxy which drops the settings of a request. */
    Request withSettingsInStatement() {
        List<Sql> settings = parameters.entrySet().stream()
                .map(setting -> Sql.of("? = ?", Sql.name(setting.getKey()), setting.getValue()))
                .toList();
        return settings.isEmpty()
                ? this
                : new Request(
                        Sql.of("?\nSETTINGS ?", sql, Sql.join(", ", settings)), Map.of(), timeout, hasResult, node);
    }

    boolean mayBeAnsweredBy(String displayName) {
        return node.isEmpty() || displayName.isEmpty() || displayName.equals(node);
    }
}
