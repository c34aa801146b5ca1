package dev.steward.clickhouse;

import static java.util.Map.entry;

import dev.steward.sql.Sql;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The settings in force for the logged-in user. Sending one that the server does not know, or that the user may not
 * change (none, with {@code readonly=1}), fails the whole request, so every requested setting is checked here first.
 */
final class UserSettings {
    /** Other values of these make a query return too few or outdated rows, with no error. */
    private static final Map<String, String> COMPLETE_READS = Map.ofEntries(
            entry("final", "0"),
            entry("limit", "0"),
            entry("offset", "0"),
            entry("result_overflow_mode", "throw"),
            entry("read_overflow_mode", "throw"),
            entry("read_overflow_mode_leaf", "throw"),
            entry("timeout_overflow_mode", "throw"),
            entry("timeout_overflow_mode_leaf", "throw"),
            entry("set_overflow_mode", "throw"),
            entry("sort_overflow_mode", "throw"),
            entry("distinct_overflow_mode", "throw"),
            entry("join_overflow_mode", "throw"),
            entry("transfer_overflow_mode", "throw"),
            entry("group_by_overflow_mode", "throw"),
            entry("apply_deleted_mask", "1"),
            entry("use_query_cache", "0"));

    private static final Map<String, String> PRECAUTIONS = Map.of(
            "format_display_secrets_in_show_and_select",
            "0",
            // Otherwise a count of no rows has no result.
            "empty_result_for_aggregation_by_empty_set",
            "0",
            // Steward's inserts must compute defaults and partitions in the server's zone, as other users' inserts do.
            "session_timezone",
            "",
            // Stops an abandoned read-only query, even for a user who may not KILL it.
            "cancel_http_readonly_queries_on_client_close",
            "1",
            // Load balancers end a request that stays silent, often after a minute.
            "send_progress_in_http_headers",
            "1",
            "http_headers_progress_interval_ms",
            "30000",
            "max_query_size",
            "67108864",
            "max_ast_elements",
            "5000000",
            "max_expanded_ast_elements",
            "5000000");

    /**
     * One row, so that a row limit in the user's profile cannot cut the list short. Inside a query, {@code limit} and
     * {@code offset} read as 0 whatever they are; only their "changed" column shows that they are set.
     */
    static final Sql QUERY = Sql.of("""
            SELECT arrayStringConcat(groupArray(concat(name, ' ', toString(readonly), ' ', ifNull(min, ''), ' ', ifNull(max, ''), ' ',
                       if(name IN ('limit', 'offset') AND changed, 'set', substring(value, 1, 20)))), '\\0') AS settings
            FROM system.settings""");

    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    private final Map<String, Setting> byName = new HashMap<>();

    UserSettings(Row row) {
        for (String line : row.string("settings").split("\0", -1)) {
            String[] fields = line.split(" ", 5);
            if (fields.length == 5) {
                byName.put(
                        fields[0],
                        new Setting(fields[4], fields[1].equals("0"), numberIn(fields[2]), numberIn(fields[3])));
            }
        }
    }

    String value(String name) {
        Setting setting = byName.get(name);
        return setting == null ? "" : setting.value();
    }

    boolean exists(String name) {
        return byName.containsKey(name);
    }

    /** The settings that are sent with every request. */
    Map<String, String> baseline() {
        Map<String, String> baseline = permitted(COMPLETE_READS);
        baseline.putAll(permitted(PRECAUTIONS));
        return baseline;
    }

    /** The requested settings that the server knows, that this user may change, and that differ from the current value. A limit is set as near to the request as the profile allows. */
    Map<String, String> permitted(Map<String, String> requested) {
        return permitted(requested, name -> false);
    }

    /** The same, but the profile's own value is included where it has to take the place of another. */
    Map<String, String> permitted(Map<String, String> requested, Predicate<String> isOverridden) {
        var permitted = new TreeMap<String, String>();
        requested.forEach((name, requestedValue) -> Optional.ofNullable(byName.get(name))
                .ifPresent(setting -> {
                    String nearest = setting.nearestTo(name, requestedValue);
                    if (!nearest.equals(setting.value) || isOverridden.test(name)) {
                        permitted.put(name, nearest);
                    }
                }));
        return permitted;
    }

    /** The requested settings that differ from the current value, and that this user may not change. */
    Set<String> denied(Map<String, String> requested) {
        var denied = new TreeSet<String>();
        requested.forEach((name, requestedValue) -> Optional.ofNullable(byName.get(name))
                .filter(setting -> !setting.nearestTo(name, requestedValue).equals(requestedValue))
                .ifPresent(setting -> denied.add(name)));
        return denied;
    }

    /** The setting that makes the server refuse changes. A user who is already read-only may not send it. */
    Map<String, String> readOnly() {
        return value("readonly").equals("0") ? permitted(Map.of("readonly", "2")) : Map.of();
    }

    /** The settings that distort what this user reads and cannot be overridden. */
    Set<String> distortions() {
        return denied(COMPLETE_READS);
    }

    private static @Nullable BigDecimal numberIn(String text) {
        return !text.isEmpty() && NUMBER.matcher(text).matches() ? new BigDecimal(text) : null;
    }

    private record Setting(
            String value,
            boolean changeable,
            @Nullable BigDecimal min,
            @Nullable BigDecimal max) {
        String nearestTo(String name, String requestedValue) {
            BigDecimal wanted = numberIn(requestedValue);
            if (!changeable || wanted == null) {
                return changeable ? requestedValue : value;
            }
            boolean isLimit = name.startsWith("max_");
            if (isLimit && wanted.signum() == 0 && (max != null || (min != null && min.signum() > 0))) {
                // 0 stands for no limit. A time is counted in nanoseconds within the server, and must not overflow
                // there.
                return max != null
                        ? max.toPlainString()
                        : name.endsWith("_time") ? "1000000000" : "1000000000000000000";
            }
            BigDecimal bound = max != null && wanted.compareTo(max) > 0
                    ? max
                    : min != null && wanted.compareTo(min) < 0 ? min : null;
            return bound == null ? requestedValue : isLimit ? bound.toPlainString() : value;
        }
    }
}
