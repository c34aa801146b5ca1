package dev.steward.clickhouse;

import static java.util.stream.Collectors.joining;

import dev.steward.sql.Sql;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A statement that the server hands to other nodes: by ON CLUSTER, or because its table is in a Replicated database. It answers with a row for each node. */
final class DistributedDdl {
    /** A node that fails the statement fails the request, and a node that has not run it in time is named in the result. */
    static final Map<String, String> SETTINGS = Map.of("distributed_ddl_output_mode", "null_status_on_timeout");

    /** The status is null, QUEUED or IN_PROGRESS while the node has yet to finish. */
    record NodeResult(String node, String status, String error) {
        static final NodeResult NONE = new NodeResult("", "OK", "");

        static NodeResult of(Row row) {
            if (!row.has("num_hosts_remaining")) {
                return NONE;
            }
            String node = row.has("host")
                    ? row.text("host") + ":" + row.text("port")
                    : "replica " + row.text("replica") + " of shard " + row.text("shard");
            return new NodeResult(node, row.text("status"), row.has("error") ? row.text("error") : "");
        }

        boolean isDone() {
            return List.of("0", "OK").contains(status);
        }

        boolean hasFailed() {
            return !isDone() && status.matches("-?\\d+");
        }
    }

    private DistributedDdl() {}

    static boolean hasClause(Sql statement) {
        return statement.publicText().contains(" ON CLUSTER ");
    }

    static void requireDone(List<NodeResult> results, Sql statement) {
        List<NodeResult> failed = results.stream().filter(NodeResult::hasFailed).toList();
        List<String> late = results.stream()
                .filter(result -> !result.isDone() && !result.hasFailed())
                .map(NodeResult::node)
                .toList();
        if (failed.isEmpty() && late.isEmpty()) {
            return;
        }
        var problem = new StringJoiner(" ");
        if (!failed.isEmpty()) {
            problem.add("The statement failed on "
                    + Amounts.some(failed.stream().map(NodeResult::node).toList()) + ".");
        }
        if (!late.isEmpty()) {
            problem.add("These nodes have not run the statement yet, and will run it when they catch up: "
                    + Amounts.some(late) + ".");
        }
        String errors =
                failed.stream().map(result -> result.node + ": " + result.error).collect(joining("\n"));
        String advice =
                "The nodes of the cluster may now differ. The table system.distributed_ddl_queue shows what each has done.";
        throw new ServerFailure(ServerFailure.Kind.REJECTED, problem.toString(), advice, statement.scrub(errors))
                .onSomeNodes();
    }

    /** The server's own report of a node that has failed, or of nodes that it has stopped waiting for. */
    static ServerFailure classify(ServerFailure failure) {
        return failure.detail()
                        .matches(
                                "(?s).*(There was an error on \\[|distributed_ddl_task_timeout|is not finished on \\d+ of).*")
                ? failure.onSomeNodes()
                : failure;
    }
}
