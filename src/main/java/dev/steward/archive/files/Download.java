package dev.steward.archive.files;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;

/** Reads a file from a storage. A failure of the storage is not an {@link IOException}, so that it is not reported as damage. */
public class Download extends ProxyInputStream {

    protected final String location;
    protected final Job job;

    public Download(InputStream in, String location, Job job) {
        super(in);
        this.location = location;
        this.job = job;
    }

    @Override
    protected void beforeRead(int bytes) {
        job.throwIfCancelled();
    }

    @Override
    protected void handleIOException(IOException e) {
        throw new Failure(
                "Reading " + location + " broke off.",
                "Check the disk or the network, and try again.",
                String.valueOf(e.getMessage()));
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(in);
    }
}
