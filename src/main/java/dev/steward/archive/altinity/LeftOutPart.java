package dev.steward.archive.altinity;

import dev.steward.archive.DataPart;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import java.nio.file.Path;

/** A part that the table had, and of which the backup has no files. */
record LeftOutPart(String name, String whyUnreadable) implements DataPart {
    @Override
    public long bytes() {
        return 0;
    }

    @Override
    public boolean hasProjections() {
        return false;
    }

    @Override
    public void check(Job job) {
        throw new Failure("Some parts " + whyUnreadable + ": " + name + ".", "Use another backup.");
    }

    @Override
    public void unpackInto(Path folder, Job job) {
        check(job);
    }
}
