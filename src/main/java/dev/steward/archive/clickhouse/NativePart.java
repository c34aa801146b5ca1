package dev.steward.archive.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.DataPart;
import dev.steward.archive.files.ColumnList;
import dev.steward.archive.files.CompressedBlocks;
import dev.steward.archive.files.MalformedFile;
import dev.steward.archive.files.PartChecksums;
import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.rows.PendingMutation;
import dev.steward.schema.Definition;
import dev.steward.storage.LocalFiles;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.output.TeeOutputStream;
import org.jspecify.annotations.Nullable;

/** The files of one data part, or of one Log or Memory table. */
final class NativePart implements DataPart {
    private static final long LARGEST_SMALL_FILE = 16 << 20;

    private final StoredFiles stored;
    private final String name;
    private final Definition table;
    private final List<IndexedFile> files;
    private final String whyUnreadable;
    private final Supplier<List<PendingMutation>> pending;

    /** The folder for which the part was announced, until it is unpacked. */
    private final AtomicReference<@Nullable Path> stage = new AtomicReference<>();

    /** @param whyUnreadable empty unless the part must not be read, whatever its files are */
    NativePart(
            StoredFiles stored,
            String name,
            Definition table,
            List<IndexedFile> files,
            String whyUnreadable,
            Supplier<List<PendingMutation>> pending) {
        this.stored = stored;
        this.name = name;
        this.table = table;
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
    public String missingBase() {
        try {
            files.forEach(stored::piecesOf);
            return "";
        } catch (Failure missing) {
            return missing.problem();
        }
    }

    @Override
    public List<PendingMutation> pending() {
        return pending.get();
    }

    @Override
    public boolean hasProjections() {
        return files.stream().anyMatch(NativePart::isOfProjection);
    }

    /** The count of a part includes the rows that a lightweight DELETE has hidden. */
    @Override
    public OptionalLong rows() {
        boolean countsAll = smallFile(ColumnList.COLUMNS)
                .map(this::uncheckedTextOf)
                .filter(columns -> !columns.contains("`_row_exists`"))
                .isPresent();
        return smallFile("count.txt")
                .filter(any -> countsAll)
                .map(file -> new String(stored.bytesOf(file), UTF_8))
                .filter(count -> count.matches("\\d{1,18}"))
                .stream()
                .mapToLong(Long::parseLong)
                .findFirst();
    }

    @Override
    public Optional<byte[]> partitionValue() {
        return smallFile("partition.dat").map(stored::bytesOf);
    }

    @Override
    public boolean isSequential() {
        return stored.containers().stream().anyMatch(Container::isSequential);
    }

    @Override
    public int position() {
        return files.stream()
                .flatMap(file -> stored.piecesOf(file).stream())
                .mapToInt(piece -> piece.container().positionOf(piece.member()))
                .max()
                .orElse(0);
    }

    @Override
    public long announce(Path folder) {
        return folder.equals(stage.getAndSet(folder)) ? 0 : announce(withoutProjections(), folder);
    }

    @Override
    public void withdraw(Path folder) {
        stage.set(null);
        stored.containers().forEach(container -> container.withdraw(folder));
    }

    @Override
    public void check(Job job) {
        new FileChecks(stored, Failure::raise, job.subJob(progress -> job.advance(0))).run(files, List.of(this));
        job.advance(bytes());
    }

    @Override
    public void unpackInto(Path folder, Job job) {
        structuralDamage().ifPresent(Failure::raise);
        Path announced = stage.getAndSet(null);
        List<IndexedFile> own = withoutProjections();
        var check = new FolderCheck(stored, own, this::fitsStatement);
        try {
            if (announced == null && isSequential()) {
                announce(own, folder);
            }
            // A wide part has two files for each column, and each may be a request to a distant storage.
            Path from = requireNonNullElse(announced, folder);
            Parallel.forEach(own, 4, job, file -> unpack(file, folder.resolve(file.leaf()), from, check, job));
        } finally {
            stored.containers().forEach(container -> container.withdraw(folder));
        }
        check.damage().stream().findFirst().ifPresent(Failure::raise);
        if (table.engine().equals("Memory")) {
            decompressBlocks(folder);
        }
    }

    /** The folder of its own files, within the backup. */
    String folder() {
        return files.get(0).folder();
    }

    boolean fitsStatement(String columns) {
        return new ColumnList(columns, "").faultAgainst(table, pending()).isEmpty();
    }

    /** What the index alone shows: a file in a folder that no part has, or the lack of a file that no other file lists. */
    Optional<DamagedBackup> structuralDamage() {
        List<IndexedFile> own = withoutProjections();
        Set<String> leaves = own.stream().map(IndexedFile::leaf).collect(toSet());
        Stream<String> misnamed = FolderCheck.UNCOVERED.stream()
                .filter(leaf ->
                        !leaves.contains(leaf) && IndexNames.oneBitFrom(leaf).anyMatch(leaves::contains));
        Stream<String> required = table.isMergeTree()
                ? Stream.concat(Stream.of(PartChecksums.FILE, ColumnList.COLUMNS), misnamed)
                : Stream.of(FolderCheck.SIZES);
        return required.filter(leaf -> !leaves.contains(leaf))
                .map(leaf -> "its index lacks the file " + folder() + leaf)
                .findFirst()
                .or(() -> own.stream()
                        .filter(file -> !file.folder().equals(folder()))
                        .map(file -> "its index has the damaged name " + file.name())
                        .findFirst())
                .map(stored::damaged);
    }

    private long announce(List<IndexedFile> wanted, Path folder) {
        return stored.piecesByContainer(wanted).entrySet().stream()
                .mapToLong(pieces -> pieces.getKey().announce(pieces.getValue(), folder))
                .sum();
    }

    private void unpack(IndexedFile file, Path target, Path from, FolderCheck check, Job job) {
        var content = new ByteArrayOutputStream();
        try (OutputStream out = LocalFiles.create(target)) {
            boolean hasChecksum = stored.copy(
                    file, FolderCheck.needsContentOf(file) ? new TeeOutputStream(out, content) : out, from, job);
            check.take(file, content.toByteArray(), hasChecksum);
        } catch (IOException e) {
            throw new FileFailure("write", target, e);
        } catch (UncheckedIOException e) {
            throw new FileFailure("write", target, requireNonNull(e.getCause()));
        }
    }

    private void decompressBlocks(Path unpacked) {
        Path blocks = unpacked.resolve(MEMORY_BLOCKS);
        try (InputStream in = new BufferedInputStream(Files.newInputStream(unpacked.resolve("data.bin")));
                OutputStream out = LocalFiles.create(blocks)) {
            CompressedBlocks.decompress(in, out, Long.MAX_VALUE);
        } catch (MalformedFile fault) {
            throw stored.damaged("file " + folder() + "data.bin " + fault.getMessage());
        } catch (IOException e) {
            throw new FileFailure("write", blocks, e);
        }
    }

    private Optional<IndexedFile> smallFile(String leaf) {
        return files.stream()
                .filter(file -> file.leaf().equals(leaf) && !isOfProjection(file) && file.size() <= LARGEST_SMALL_FILE)
                .findFirst();
    }

    /** For a file that has another checksum if the part lay on an object-storage disk. */
    private String uncheckedTextOf(IndexedFile file) {
        var bytes = new ByteArrayOutputStream();
        stored.copy(file, bytes, null, Job.unwatched());
        return bytes.toString(UTF_8);
    }

    private List<IndexedFile> withoutProjections() {
        return files.stream().filter(file -> !isOfProjection(file)).toList();
    }

    private static boolean isOfProjection(IndexedFile file) {
        return file.folder().endsWith(".proj/");
    }
}
