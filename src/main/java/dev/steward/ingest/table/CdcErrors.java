package dev.steward.ingest.table;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.failure.Failure;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/**
 * Explains why a server rejected a scan, a merge, a view or a new user. The server's own message becomes the detail.
 */
public final class CdcErrors {
    private static final Pattern NAME = Pattern.compile("\\(([A-Z][A-Z_]+)\\)");

    private CdcErrors() {}

    public static void explaining(Runnable work) {
        try {
            work.run();
        } catch (ServerFailure failure) {
            throw explained(failure);
        }
    }

    /** Returns the failure unchanged if there is no better explanation. */
    public static Failure explained(ServerFailure failure) {
        BiFunction<String, String, Failure> as = (problem, advice) -> new Failure(problem, advice, failure.detail());
        return switch (nameOf(failure)) {
            case "TOO_MANY_ROWS",
                    "TOO_MANY_BYTES",
                    "TOO_MANY_ROWS_OR_BYTES",
                    "SET_SIZE_LIMIT_EXCEEDED",
                    "TOO_MANY_PARTITIONS" ->
                as.apply(
                        "The table is larger than this user's profile allows one query to read.",
                        "Connect as a user without that limit.");
            case "TIMEOUT_EXCEEDED", "TOO_SLOW" ->
                as.apply(
                        "The query takes longer than the server allows for this user.",
                        "Try again when the server is less busy, or as a user with a longer time limit.");
            case "QUOTA_EXCEEDED" ->
                as.apply(
                        "This user's quota is used up.",
                        "Wait for the quota's next interval, or connect as another user.");
            case "INDEX_NOT_USED" ->
                as.apply(
                        "This user's profile forbids reading a whole table.",
                        "Connect as a user without force_primary_key and force_index_by_date.");
            case "CANNOT_ASSIGN_OPTIMIZE", "ABORTED" ->
                as.apply(
                        "The server cannot do this now: its merges are stopped, or are busy with the same parts.",
                        "Try again later, or after SYSTEM START MERGES.");
            case "TABLE_IS_READ_ONLY" ->
                as.apply(
                        "The table is read-only on this replica, which usually means that the replica has lost its connection to Keeper.",
                        "Look at system.replicas, and try again when the connection is back.");
            case "CLUSTER_DOESNT_EXIST" ->
                as.apply("The server knows no cluster of that name.", "Check the name in system.clusters.");
            case "ACCESS_STORAGE_FOR_INSERTION_NOT_FOUND", "ACCESS_STORAGE_READONLY" ->
                as.apply(
                        "This server keeps its users and roles in its configuration, which SQL cannot change.",
                        "Declare them there, or add a local_directory to its user_directories.");
            default -> failure;
        };
    }

    /**
     * Returns the server's name for the error, or an empty string if the failure is not of the kind {@code REJECTED}.
     */
    public static String nameOf(ServerFailure failure) {
        return failure.kind() != ServerFailure.Kind.REJECTED
                ? ""
                : NAME.matcher(failure.detail())
                        .results()
                        .map(match -> match.group(1))
                        .reduce("", (earlier, later) -> later);
    }
}
