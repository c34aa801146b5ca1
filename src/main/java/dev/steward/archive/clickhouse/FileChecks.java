package dev.steward.archive.clickhouse;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.files.ChainedCityHash;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks every file of an index against its checksum. Equal files are read once, and a compressed tar in one pass. */
final class FileChecks {
    /** Bounds the memory that an index of millions of files takes. */
    private static final int FILES_PER_BATCH = 50_000;

    /** The bytes of one file, and of all files that are equal to it. */
    private final class Check {
        private final List<IndexedFile> equalFiles = new ArrayList<>(1);
        private final List<Piece> pieces;
        private int done;
        private @Nullable ChainedCityHash hash;
        private boolean failed;

        Check(List<Piece> pieces) {
            this.pieces = pieces;
        }

        boolean isOpen() {
            return !failed && done < pieces.size();
        }

        Piece next() {
            return pieces.get(done);
        }

        void fail(String fault) {
            failed = true;
            report.accept(files.damaged(next(), fault));
        }

        /** Takes the hash only now, because a million hashes would not fit in memory. */
        OutputStream begin() {
            hash = requireNonNullElseGet(hash, ChainedCityHash::new);
            return hash;
        }

        void end() {
            if (++done == pieces.size()) {
                String checksum = requireNonNull(hash).hex();
                equalFiles.stream()
                        .filter(file -> !Fingerprint.of(file.size(), checksum).equals(file.whole()))
                        .forEach(mismatched::add);
                hash = null;
            }
        }
    }

    private final StoredFiles files;
    private final Consumer<DamagedBackup> report;
    private final Job job;
    private final Queue<IndexedFile> mismatched = new ConcurrentLinkedQueue<>();

    FileChecks(StoredFiles files, Consumer<DamagedBackup> report, Job job) {
        this.files = files;
        this.report = report;
        this.job = job;
    }

    /** Returns how many files have a checksum that cannot be compared with their bytes. */
    long run(List<IndexedFile> all) {
        job.begin("Checking the files of " + files.own().name(), bytesIn(all), Progress.Unit.BYTES);
        var oldestFirst = new ArrayDeque<>(List.of(files.own()));
        files.bases().containers().forEach(oldestFirst::addFirst);
        // Each batch would cost a compressed tar another pass.
        int batch = oldestFirst.stream().anyMatch(CompressedTar.class::isInstance) ? all.size() : FILES_PER_BATCH;
        for (int from = 0; from < all.size(); from += batch) {
            Collection<Check> checks = checksOf(all.subList(from, Math.min(all.size(), from + batch)));
            while (checks.stream().anyMatch(Check::isOpen)) {
                oldestFirst.forEach(container -> readNextPieces(container, checks));
            }
        }
        // The checksum of a file from an encrypted disk may be that of its plain bytes.
        List<IndexedFile> damaged = Mismatches.damagedAmong(
                mismatched.stream().filter(file -> !file.encryptedByDisk()).toList());
        damaged.forEach(file -> report.accept(files.mismatch(file)));
        return (long) mismatched.size() - damaged.size();
    }

    private Collection<Check> checksOf(List<IndexedFile> batch) {
        var checks = new HashMap<List<Piece>, Check>();
        for (IndexedFile file : batch) {
            try {
                checks.computeIfAbsent(files.piecesOf(file), Check::new)
                        .equalFiles
                        .add(file);
            } catch (DamagedBackup damage) {
                report.accept(damage);
            }
        }
        job.reduceTotal(bytesIn(batch)
                - checks.keySet().stream()
                        .flatMap(List::stream)
                        .mapToLong(Piece::size)
                        .sum());
        return checks.values();
    }

    private static long bytesIn(List<IndexedFile> some) {
        return some.stream().mapToLong(IndexedFile::size).sum();
    }

    private void readNextPieces(Container container, Collection<Check> checks) {
        var waiting = new ConcurrentHashMap<String, Check>();
        checks.stream()
                .filter(check -> check.isOpen() && check.next().container().equals(container))
                .forEach(check -> waiting.putIfAbsent(check.next().member(), check));
        if (waiting.isEmpty()) {
            return;
        }
        container.readEach(
                Set.copyOf(waiting.keySet()),
                job,
                member -> content -> {
                    Check check = requireNonNull(waiting.remove(member));
                    try {
                        check.next().copy(content, check.begin(), job);
                        check.end();
                    } catch (IOException damage) {
                        check.fail(Container.faultOf(damage));
                    }
                },
                (member, damage) -> Optional.ofNullable(waiting.remove(member))
                        .ifPresent(check -> check.fail(Container.faultOf(damage))));
        waiting.values().forEach(check -> check.fail("is missing"));
    }
}
