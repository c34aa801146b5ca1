package dev.steward.repair;

import dev.steward.clickhouse.Server;
import dev.steward.extract.ScratchSpace;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.Plan;
import java.util.function.Supplier;

/** Comparing and repairing, as both front ends use them. */
public record Repairs(Journal journal, ScratchSpace scratch) {
    /** The caller closes the result, once any plan made from it has been applied. */
    public RowDiff compare(Supplier<CompareRequest> request, Supplier<Server> server, Job job) {
        return new RowComparer(scratch, journal).compare(request, server, job);
    }

    public Plan plan(RowDiff diff, RepairOptions options, Server server, Job job) {
        job.begin("Planning the repair");
        return new RepairPlanner(diff, options, journal, server.pinnedSession(job)).plan();
    }
}
