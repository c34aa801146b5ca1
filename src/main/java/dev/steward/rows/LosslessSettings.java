package dev.steward.rows;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.sql.Sql;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Map;

/** The settings under which rows are read and written as they are, whatever the user's profile says. */
public final class LosslessSettings {
    /** With other values of these settings, a result could look complete and still lack rows. */
    private static final Map<String, String> ALL_ROWS = Map.of(
            "final", "0",
            "use_query_cache", "0",
            "additional_table_filters", "{}",
            "additional_result_filter", "",
            "read_overflow_mode_leaf", "throw",
            "apply_patch_parts", "1",
            "output_format_native_encode_types_in_binary_format", "0",
            "output_format_native_write_json_as_string", "0");

    private static final Map<String, String> NO_LIMITS = Map.of(
            "max_execution_time", "0",
            "max_result_rows", "0",
            "max_result_bytes", "0",
            "max_rows_to_read", "0",
            "max_bytes_to_read", "0",
            "force_index_by_date", "0",
            "force_primary_key", "0",
            "engine_file_empty_if_not_exists", "1",
            "enable_http_compression", "1",
            "http_zlib_compression_level", "1");

    /**
     * A pending mutation must not be applied while reading, because it may be the accident that the backup should undo.
     */
    private static final Map<String, String> UNMUTATED = Map.of("apply_mutations_on_fly", "0");

    /** Of two rows with the same key and version, the later one wins, so a merging table is read oldest part first. */
    private static final Map<String, String> IN_ORDER = Map.of(
            "max_threads", "1",
            "max_streams_to_max_threads_ratio", "1",
            "allow_prefetched_read_pool_for_remote_filesystem", "0",
            "allow_experimental_parallel_reading_from_replicas", "0",
            "optimize_use_projections", "0");

    /**
     * Without these, the server could collapse rows, drop them as duplicates, reorder them, or refuse an insert into
     * many partitions.
     */
    private static final Map<String, String> ONE_FOR_ONE = Map.of(
            "optimize_on_insert", "0",
            "insert_deduplicate", "0",
            "deduplicate_insert", "disable",
            "deduplicate_insert_select", "disable",
            "async_insert", "0",
            "max_insert_threads", "1",
            "insert_allow_materialized_columns", "1",
            "max_partitions_per_insert_block", "0");

    /** Unknown fields are skipped because each block ends with an extra column that the table does not have. */
    private static final Map<String, String> FROM_NATIVE = Map.of(
            "input_format_skip_unknown_fields", "1",
            "input_format_null_as_default", "0",
            "input_format_native_allow_types_conversion", "1",
            "input_format_native_decode_types_in_binary_format", "0");

    private LosslessSettings() {}

    public static Session reading(Session session) {
        List<String> enforced = session.cannotHave(ALL_ROWS);
        if (!enforced.isEmpty()) {
            throw new Refusal(
                    "The profile of user " + session.server().info().user() + " fixes " + Amounts.some(enforced)
                            + " at a value that keeps Steward from reading the rows as they are stored.",
                    "Connect as a user without that setting, or one that may change it (readonly = 2).");
        }
        // A sequential read leaves out the parts that came after the last insert with a quorum. On Cloud it only waits.
        return session.preferring(session.server().isCloud() ? Map.of() : Map.of("select_sequential_consistency", "0"))
                .preferring(ALL_ROWS)
                .preferring(UNMUTATED)
                .preferring(NO_LIMITS)
                .patiently();
    }

    public static Session readingInOrder(Session session) {
        return reading(session).preferring(IN_ORDER);
    }

    public static boolean canReadInOrder(Session session) {
        return session.cannotHave(Map.of("max_threads", "1")).isEmpty();
    }

    public static boolean canReadUnmutated(Session session) {
        return session.cannotHave(UNMUTATED).isEmpty();
    }

    public static Session writing(Session session) {
        if (!session.cannotHave(Map.of("session_timezone", "")).isEmpty()
                && session.exists(Sql.of("SELECT 1 WHERE timezone() != serverTimeZone()"))) {
            throw new Refusal(
                    "The profile of user " + session.server().info().user()
                            + " fixes session_timezone at another zone than the server's. Rows could get wrong defaults, or fall into wrong partitions.",
                    "Connect as a user without that setting, or one that may change it.");
        }
        return session.preferring(NO_LIMITS)
                .preferring(ONE_FOR_ONE)
                .preferring(FROM_NATIVE)
                .patiently();
    }
}
