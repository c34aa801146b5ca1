package dev.steward.rows;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Map;

/** The settings under which rows are read and written as they are, whatever the user's profile says. */
public final class LosslessSettings {
    /** With other values, rows would be missing from a result that looks whole. */
    private static final Map<String, String> WHOLE = Map.of(
            "final", "0",
            "use_query_cache", "0",
            "additional_table_filters", "{}",
            "additional_result_filter", "",
            "read_overflow_mode_leaf", "throw",
            "apply_patch_parts", "1",
            "output_format_native_encode_types_in_binary_format", "0",
            "output_format_native_write_json_as_string", "0");

    private static final Map<String, String> UNHINDERED = Map.of(
            "max_execution_time",
            "0",
            "max_result_rows",
            "0",
            "max_result_bytes",
            "0",
            "max_rows_to_read",
            "0",
            "max_bytes_to_read",
            "0",
            "force_index_by_date",
            "0",
            "force_primary_key",
            "0",
            "engine_file_empty_if_not_exists",
            "1",
            "enable_http_compression",
            "1",
            "http_zlib_compression_level",
            "1");

    /** Otherwise a pending mutation would be in the rows already, although it may be the accident. */
    private static final Map<String, String> UNMUTATED = Map.of("apply_mutations_on_fly", "0");

    /** Of two rows with the same key and version, the later one wins, so a merging table is read oldest part first. */
    private static final Map<String, String> IN_ORDER = Map.of(
            "max_threads", "1",
            "max_streams_to_max_threads_ratio", "1",
            "allow_prefetched_read_pool_for_remote_filesystem", "0",
            "allow_experimental_parallel_reading_from_replicas", "0",
            "optimize_use_projections", "0");

    /** Otherwise rows could be collapsed, dropped as repeats, reordered, or refused for their many partitions. */
    private static final Map<String, String> ONE_FOR_ONE = Map.of(
            "optimize_on_insert", "0",
            "insert_deduplicate", "0",
            "deduplicate_insert", "disable",
            "deduplicate_insert_select", "disable",
            "async_insert", "0",
            "max_insert_threads", "1",
            "insert_allow_materialized_columns", "1",
            "max_partitions_per_insert_block", "0");

    /** The unknown field is the column that ends each block. */
    private static final Map<String, String> FROM_NATIVE = Map.of(
            "input_format_skip_unknown_fields", "1",
            "input_format_null_as_default", "0",
            "input_format_native_allow_types_conversion", "1",
            "input_format_native_decode_types_in_binary_format", "0");

    private LosslessSettings() {}

    public static Session reading(Session session) {
        List<String> stuck = session.cannotHave(WHOLE);
        if (!stuck.isEmpty()) {
            throw new Refusal(
                    "The profile of user " + session.server().info().user() + " fixes " + Amounts.some(stuck)
                            + ", so rows cannot be read as they are stored.",
                    "Connect as a user without that setting, or one that may change it (readonly = 2).");
        }
        return session.preferring(WHOLE)
                .preferring(UNMUTATED)
                .preferring(UNHINDERED)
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
        return session.preferring(UNHINDERED)
                .preferring(ONE_FOR_ONE)
                .preferring(FROM_NATIVE)
                .patiently();
    }
}
