package dev.steward.benchmark;

import dev.steward.storage.S3Storage;
import dev.steward.testing.S3Server;
import java.io.IOException;
import java.util.Map;

/** A tool that backs up to S3 and restores from there. Each method returns the seconds that the tool took. */
interface BackupTool {
    /** The key of the tools that can encrypt. */
    String KEY = "k".repeat(32);

    enum Content {
        SCHEMA,
        ROWS,
        /** Rows, in the form that later increments can build on. */
        INCREMENT
    }

    /**
     * One backup of one database.
     *
     * @param prefix of its repository in the bucket
     * @param base the name of the increment before it, or empty
     */
    record Saved(String bucket, String prefix, String name, String database, Content content, String base) {
        long bytesInRepository() {
            return Bench.sizeOf(new S3Storage("s3://" + bucket, S3Server.settings(), Map.of()), prefix);
        }
    }

    String name();

    double backUp(Saved backup) throws IOException, InterruptedException;

    /** Restores one table, or the whole database if the name is empty. */
    double restore(Saved backup, String table) throws IOException, InterruptedException;
}
