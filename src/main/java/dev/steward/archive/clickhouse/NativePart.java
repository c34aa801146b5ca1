package dev.steward.archive.clickhouse;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.DataPart;
import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.rows.PendingMutation;
import dev.steward.storage.LocalFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The files of one data part, or of one Log or Memory table. */
final class NativePart implements DataPart {
    private final StoredFiles stored;
    private final String name;
    private final List<IndexedFile> files;
    private final String whyUnreadable;
    private final Supplier<List<PendingMutation>> pending;
    private volatile @Nullable Path stage;

    /** @param whyUnreadable empty unless the part must not be read, whatever its files are */
    NativePart(
            StoredFiles stored,
            String name,
            List<IndexedFile> files,
            String whyUnreadable,
            Supplier<List<PendingMutation>> pending) {
        this.stored = stored;
        this.name = name;
        this.files = files;
        this.whyUnreadable = whyUnreadable;
        this.pending = pending;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long bytes() {
        return files.stream().mapToLong(IndexedFile::size).sum();
    }

    @Override
    public String whyUnreadable() {
        if (files.stream().anyMatch(IndexedFile::encryptedByDisk)) {
            return "lay on an encrypted disk, and only a server with that disk's key can read them";
        }
        return files.stream().anyMatch(file -> file.leaf().equals("data.packed"))
                ? "are packed into one file each, which the embedded engine cannot read"
                : whyUnreadable;
    }

    @Override
    public List<PendingMutation> pending() {
        return pending.get();
    }

    @Override
    public boolean hasProjections() {
        return files.stream().anyMatch(NativePart::isOfProjection);
    }

    @Override
    public long announce(Path folder) {
        stage = folder;
        return withoutProjections().stream()
                .flatMap(file -> stored.piecesOf(file).stream())
                .mapToLong(piece -> piece.container().announce(piece.member(), piece.size(), folder))
                .sum();
    }

    @Override
    public void check(Job job) {
        requireSound(files, job, file -> stored.copy(file, OutputStream.nullOutputStream(), stage, job));
    }

    @Override
    public void unpackInto(Path folder, Job job) {
        requireSound(withoutProjections(), job, file -> {
            Path target = folder.resolve(file.leaf());
            try (OutputStream out = LocalFiles.create(target)) {
                return stored.copy(file, out, stage, job);
            } catch (IOException e) {
                throw new FileFailure("write", target, e);
            } catch (UncheckedIOException e) {
                throw new FileFailure("write", target, requireNonNull(e.getCause()));
            }
        });
    }

    /** A wide part has two files for each column, and each may be a request to a distant storage. */
    private void requireSound(List<IndexedFile> read, Job job, Predicate<IndexedFile> copying) {
        List<IndexedFile> mismatched =
                Parallel.map(read, 4, job, file -> Optional.of(file).filter(copying.negate())).stream()
                        .flatMap(Optional::stream)
                        .toList();
        Mismatches.damagedAmong(mismatched).stream()
                .findFirst()
                .map(stored::mismatch)
                .ifPresent(Failure::raise);
    }

    private List<IndexedFile> withoutProjections() {
        return files.stream().filter(file -> !isOfProjection(file)).toList();
    }

    private static boolean isOfProjection(IndexedFile file) {
        return file.folder().endsWith(".proj/");
    }
}
