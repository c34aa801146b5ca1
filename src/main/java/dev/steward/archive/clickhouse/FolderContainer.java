package dev.steward.archive.clickhouse;

import dev.steward.job.Job;
import dev.steward.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A backup that is a folder or a prefix. The prefix is empty if the storage itself is the backup. */
record FolderContainer(Storage storage, String prefix) implements Container {
    @Override
    public String name() {
        return prefix.isEmpty() ? storage.location() : prefix;
    }

    @Override
    public boolean readIndex(IndexReader.Visitor visitor, Job job) throws IOException {
        return read(IndexReader.INDEX, null, job, index -> IndexReader.read(index, visitor));
    }

    @Override
    public boolean read(String member, @Nullable Path stage, Job job, Reader reader) throws IOException {
        Optional<InputStream> found =
                new StoredObject(storage, prefix.isEmpty() ? member : prefix + "/" + member).openIfThere();
        if (found.isPresent()) {
            try (InputStream content = found.get()) {
                reader.read(content);
            }
        }
        return found.isPresent();
    }
}
