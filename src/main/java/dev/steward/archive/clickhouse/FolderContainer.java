package dev.steward.archive.clickhouse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.steward.archive.files.PackedStorage;
import dev.steward.job.Job;
import dev.steward.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;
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
    public boolean read(String member, @Nullable Path stage, Job job, IOConsumer<InputStream> reader)
            throws IOException {
        if (storage instanceof PackedStorage packed && packed.isPacked(keyOf(member))) {
            return packed.read(keyOf(member), job, reader);
        }
        Optional<InputStream> found = new StoredObject(storage, keyOf(member)).openIfThere();
        if (found.isPresent()) {
            try (InputStream content = found.get()) {
                reader.accept(content);
            }
        }
        return found.isPresent();
    }

    @Override
    public Scan scan(Job job) {
        Scan ofLoose = Container.super.scan(job);
        if (!(storage instanceof PackedStorage packed)) {
            return ofLoose;
        }
        return (members, readers, report) -> {
            Map<String, String> byKey = members.stream()
                    .filter(member -> packed.isPacked(keyOf(member)))
                    .collect(toMap(this::keyOf, member -> member));
            packed.readEach(byKey.keySet(), job, key -> readers.apply(requireNonNull(byKey.get(key))));
            var loose = new HashSet<>(members);
            byKey.values().forEach(loose::remove);
            ofLoose.readEach(loose, readers, report);
        };
    }

    @Override
    public long announce(List<Piece> pieces, Path stage) {
        if (storage instanceof PackedStorage packed) {
            pieces.stream()
                    .filter(piece -> packed.isPacked(keyOf(piece.member())))
                    .forEach(piece -> packed.announce(keyOf(piece.member()), piece.size(), stage));
        }
        return 0;
    }

    private String keyOf(String member) {
        return prefix.isEmpty() ? member : prefix + "/" + member;
    }
}
