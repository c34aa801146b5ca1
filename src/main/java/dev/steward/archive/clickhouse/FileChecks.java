package dev.steward.archive.clickhouse;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.groupingBy;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.files.ChainedCityHash;
import dev.steward.archive.files.ColumnList;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.output.TeeOutputStream;
import org.jspecify.annotations.Nullable;

/** Checks every file of an index against its checksum, and each part against its own list of files. Equal files are read once, and a compressed tar in one pass. */
final class FileChecks {
    /** Bounds the memory that an index of millions of files takes. */
    private static final int FILES_PER_BATCH = 50_000;

    /** The bytes of one file, and of all files that are equal to it. */
    private final class Check {
        private final List<IndexedFile> equalFiles = new ArrayList<>(1);
        private final List<Piece> pieces;
        private int done;
        private @Nullable ChainedCityHash hash;
        private @Nullable ByteArrayOutputStream content;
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

        void read(InputStream piece) {
            try {
                next().copy(piece, begin(), job);
                end();
            } catch (IOException damage) {
                fail(Container.faultOf(damage));
            }
        }

        /** Takes the hash only now, because a million hashes would not fit in memory. */
        OutputStream begin() {
            hash = requireNonNullElseGet(hash, ChainedCityHash::new);
            content = requireNonNullElseGet(content, ByteArrayOutputStream::new);
            return equalFiles.stream().anyMatch(FolderCheck::needsContentOf)
                    ? new TeeOutputStream(hash, content)
                    : hash;
        }

        void end() {
            if (++done == pieces.size()) {
                String checksum = requireNonNull(hash).hex();
                byte[] bytes = requireNonNull(content).toByteArray();
                equalFiles.forEach(file -> requireNonNull(folders.get(file.folder()))
                        .take(file, bytes, Fingerprint.of(file.size(), checksum).equals(file.whole())));
                hash = null;
                content = null;
            }
        }
    }

    private final StoredFiles files;
    private final Consumer<DamagedBackup> report;
    private final Job job;
    private final Map<String, FolderCheck> folders = new HashMap<>();

    FileChecks(StoredFiles files, Consumer<DamagedBackup> report, Job job) {
        this.files = files;
        this.report = report;
        this.job = job;
    }

    /** Returns how many files have a checksum that cannot be compared with their bytes. */
    long run(List<IndexedFile> all, List<NativePart> parts) {
        job.begin("Checking the files of " + files.own().name(), bytesIn(all), Progress.Unit.BYTES);
        var partsByFolder = new HashMap<String, NativePart>();
        parts.forEach(part -> {
            part.structuralDamage().ifPresent(report);
            partsByFolder.put(part.folder(), part);
        });
        all.stream().collect(groupingBy(IndexedFile::folder)).forEach((folder, inside) -> {
            NativePart part = partsByFolder.get(folder);
            Predicate<String> isSound =
                    part == null ? text -> new ColumnList(text, "").isWellFormed() : part::fitsStatement;
            folders.put(folder, new FolderCheck(files, inside, isSound));
        });
        var scans = new LinkedHashMap<Container, Container.Scan>();
        files.containers().forEach(container -> scans.put(container, container.scan(job)));
        try {
            for (List<IndexedFile> batch : batchesOf(all)) {
                Collection<Check> checks = checksOf(batch);
                while (checks.stream().anyMatch(Check::isOpen)) {
                    scans.forEach((container, scan) -> readNextPieces(container, scan, checks));
                }
            }
        } finally {
            scans.values().forEach(Container.Scan::close);
        }
        folders.values().forEach(folder -> folder.damage().forEach(report));
        return folders.values().stream().mapToLong(FolderCheck::unchecked).sum();
    }

    /** Each batch has the files that begin in the next stretch of a compressed tar, so that the batches make one pass together. */
    private Collection<List<IndexedFile>> batchesOf(List<IndexedFile> all) {
        var batches = new TreeMap<Integer, List<IndexedFile>>();
        for (int at = 0; at < all.size(); at++) {
            IndexedFile file = all.get(at);
            try {
                int position = files.piecesOf(file).stream()
                        .filter(piece -> piece.container().isSequential())
                        .map(piece -> piece.container().positionOf(piece.member()))
                        .findFirst()
                        .orElse(at);
                batches.computeIfAbsent(position / FILES_PER_BATCH, absent -> new ArrayList<>())
                        .add(file);
            } catch (DamagedBackup damage) {
                report.accept(damage);
            }
        }
        return batches.values();
    }

    private Collection<Check> checksOf(List<IndexedFile> batch) {
        var checks = new HashMap<List<Piece>, Check>();
        batch.forEach(file -> checks.computeIfAbsent(files.piecesOf(file), Check::new)
                .equalFiles
                .add(file));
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

    private void readNextPieces(Container container, Container.Scan scan, Collection<Check> checks) {
        var waiting = new ConcurrentHashMap<String, Check>();
        checks.stream()
                .filter(check -> check.isOpen() && check.next().container().equals(container))
                .forEach(check -> waiting.putIfAbsent(check.next().member(), check));
        if (waiting.isEmpty()) {
            return;
        }
        Function<String, IOConsumer<InputStream>> readers =
                member -> content -> requireNonNull(waiting.remove(member)).read(content);
        scan.readEach(
                Set.copyOf(waiting.keySet()),
                readers,
                (member, damage) -> Optional.ofNullable(waiting.remove(member))
                        .ifPresent(check -> check.fail(Container.faultOf(damage))));
        waiting.values().forEach(check -> check.fail("is missing"));
    }
}
