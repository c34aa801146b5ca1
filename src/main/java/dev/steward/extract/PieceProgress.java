package dev.steward.extract;

import dev.steward.job.Job;

/** Advances a job by a piece's bytes and its rows, of which only one can be counted as it passes. */
final class PieceProgress {
    private final Job job;
    private final long bytes;
    private final long rows;
    private long bytesShown;
    private long rowsShown;

    PieceProgress(Job job, long bytes, long rows) {
        this.job = job;
        this.bytes = bytes;
        this.rows = rows;
    }

    /** A job for whatever counts the bytes. */
    Job byBytes() {
        return job.subJob(progress -> show(progress.done() / (double) Math.max(1, bytes)));
    }

    void addRows(long more) {
        long sent = rowsShown + more;
        show(Math.min(bytes, (long) ((double) bytes * sent / Math.max(1, rows))), sent);
    }

    void finish() {
        show(bytes, rows);
    }

    private void show(double fraction) {
        show((long) (bytes * fraction), (long) (rows * fraction));
    }

    private void show(long bytesDone, long rowsDone) {
        job.advance(bytesDone - bytesShown, rowsDone - rowsShown);
        bytesShown = bytesDone;
        rowsShown = rowsDone;
    }
}
