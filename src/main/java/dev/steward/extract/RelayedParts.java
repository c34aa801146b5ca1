package dev.steward.extract;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.mapping;

import dev.steward.archive.Backup;
import dev.steward.archive.DataPart;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.PartName;
import dev.steward.rows.RowCheck;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rows that a backup holds as data parts. Each part is checked, attached in the scratch engine, streamed to the target and discarded. */
final class RelayedParts implements RowSource {
    /** As many as a restore loads side by side. */
    private static final int PARTS_AT_ONCE = 3;

    private final Backup backup;
    private final TableEntry table;
    private final List<DataPart> parts;
    private final ScratchEngine scratch;

    /** Oldest first, because of two rows with the same key and version the later one wins. */
    private final SortedMap<String, List<DataPart>> byPartition = new TreeMap<>();

    RelayedParts(Backup backup, TableEntry table, List<DataPart> parts, ScratchEngine scratch) {
        this.parts = parts;
        this.backup = backup;
        this.table = table;
        this.scratch = scratch;
        parts.stream()
                .sorted(Comparator.comparingLong(part -> nameOf(part).firstBlock()))
                .forEach(part -> byPartition
                        .computeIfAbsent(PartName.patched(nameOf(part).partition()), absent -> new ArrayList<>())
                        .add(part));
    }

    @Override
    public Definition storage() {
        return backup.definitionOf(table.name());
    }

    @Override
    public List<SavedPartition> slices() {
        return byPartition.entrySet().stream()
                .map(partition -> new SavedPartition(
                        partition.getKey(),
                        "",
                        SavedPartition.UNCOUNTED,
                        partition.getValue().stream()
                                .filter(this::isReadable)
                                .mapToLong(DataPart::bytes)
                                .sum(),
                        PartName.signatureOf(partition.getValue().stream()
                                .map(DataPart::name)
                                .toList()),
                        null))
                .toList();
    }

    /** None for a table whose merges remove rows, because one part does not show which rows would stay. */
    @Override
    public List<String> hashed() {
        return Rows.areThinnedByMerges(storage()) ? List.of() : RowChecksum.hashable(storage());
    }

    @Override
    public List<String> unrestorable(List<SavedPartition> chosen) {
        Map<Boolean, List<String>> onS3 = partsOf(chosen)
                .filter(part -> !isReadable(part))
                .collect(Collectors.partitioningBy(
                        DataPart::isOnCloudDisk, mapping(DataPart::name, Collectors.toList())));
        return Stream.of(true, false)
                .filter(cloud -> !requireNonNull(onS3.get(cloud)).isEmpty())
                .map(cloud -> "These parts of " + table.name()
                        + (cloud
                                ? " lay on an S3 disk, and the backup does not contain them: "
                                : " are lightweight updates, which cannot be applied here: ")
                        + Amounts.some(requireNonNull(onS3.get(cloud))) + ".")
                .toList();
    }

    @Override
    public void prepare(List<SavedPartition> chosen, Job job) {
        long largest = chosen.stream()
                .map(saved -> partsOf(List.of(saved))
                        .filter(this::isReadable)
                        .mapToLong(DataPart::bytes)
                        .max()
                        .orElse(0))
                .sorted(Comparator.reverseOrder())
                .limit(PARTS_AT_ONCE)
                .reduce(0L, Long::sum);
        scratch.prepare(largest, "Reading the parts of " + table.name(), job);
    }

    @Override
    public SavedPartition load(
            SavedPartition saved, TableName into, String queryId, LoadOptions options, Session target) {
        var loaded = new ArrayList<SavedPartition>();
        for (DataPart part : partsOf(List.of(saved)).filter(this::isReadable).toList()) {
            Session local = LosslessSettings.readingInOrder(scratch.session(target.job()));
            TableName attached = attach(part, options.acceptsLoss(), local);
            loaded.add(relay(saved, part, attached, local, into, queryId + "-" + loaded.size(), target));
            local.execute(Sql.of("DROP TABLE ? SYNC", attached));
        }
        OptionalLong fingerprint = SavedPartition.fingerprintOf(loaded);
        return saved.counted(
                SavedPartition.rowsIn(loaded), fingerprint.isPresent() ? Long.valueOf(fingerprint.getAsLong()) : null);
    }

    /** Takes the smallest parts, because only whole parts can be read. */
    @Override
    public Sql sample(int rows, Job job) {
        var selects = new ArrayList<Sql>();
        long found = 0;
        for (Iterator<DataPart> smallest = parts.stream()
                        .filter(this::isReadable)
                        .sorted(Comparator.comparingLong(DataPart::bytes))
                        .iterator();
                found < rows && smallest.hasNext(); ) {
            DataPart part = smallest.next();
            scratch.prepare(part.bytes(), "The preview", job);
            TableName attached = attach(part, false, scratch.session(job));
            found += Rows.count(attached, scratch.session(job));
            selects.add(Sql.of("SELECT * FROM ?", attached));
        }
        if (selects.isEmpty()) {
            throw new Failure(String.join(" ", unrestorable(slices())), "");
        }
        return Sql.of("(?)", Sql.join(" UNION ALL ", selects));
    }

    /** The target fills a column that was added after the part was written, because only the target has what the default refers to. */
    private SavedPartition relay(
            SavedPartition saved,
            DataPart part,
            TableName attached,
            Session local,
            TableName into,
            String queryId,
            Session target) {
        List<String> physical = local.list(
                Sql.of(
                        "SELECT column FROM system.parts_columns WHERE database = ? AND table = ?",
                        attached.database(),
                        attached.table()),
                row -> row.string("column"));
        List<String> columns = ParsedDefinition.of(storage()).columns().entrySet().stream()
                .filter(column -> column.getValue().stored()
                        && (!column.getValue().computed() || physical.contains(column.getKey())))
                .map(Map.Entry::getKey)
                .toList();
        List<String> hashed = hashed();
        RowChecksum checksum = RowChecksum.of(attached, BareTable.of(storage()), hashed, Sql.of(""), local);
        var meter = new PieceProgress(target.job(), part.bytes(), checksum.rows());
        if (checksum.rows() > 0) {
            long written = LosslessSettings.writing(target)
                    .copyIn(
                            into,
                            columns,
                            queryId,
                            out -> local.copyOut(columns, Sql.of("?", attached), out, meter::addRows));
            RowCheck.requireWritten(into, checksum.rows(), written);
        }
        meter.finish();
        return saved.counted(
                checksum.rows(),
                !hashed.isEmpty() && columns.containsAll(hashed) ? Long.valueOf(checksum.fingerprint()) : null);
    }

    /** The server checks the part's files against their checksums, which the backup does not cover. That check fails without the projections, so a part that had projections is checked only block by block, as it is read. */
    private TableName attach(DataPart part, boolean acceptsLoss, Session local) {
        TableName name = ScratchEngine.newTable();
        ReplaySettings.applyTo(local).execute(BareTable.of(storage()).create(Sql.of("?", name), null));
        String data = local.list(
                        Sql.of(
                                "SELECT data_paths[1] AS path FROM system.tables WHERE database = ? AND name = ?",
                                name.database(),
                                name.table()),
                        row -> row.string("path"))
                .get(0);

        Path folder = Path.of(data, "detached", part.name());
        part.unpackInto(folder, local.job().subJob(progress -> local.job().advance(0)));
        if (!acceptsLoss) {
            PartColumns.requireNoRename(folder, part.name(), table.name(), storage());
        }
        String fault;
        try {
            local.patiently().execute(Sql.of("ALTER TABLE ? ATTACH PART ?", name, part.name()));
            fault = part.hasProjections()
                    ? ""
                    : String.join(
                                    "\n",
                                    local.patiently()
                                            .preferring(Map.of("check_query_single_value_result", "0"))
                                            .ask(
                                                    Sql.of("CHECK TABLE ?", name),
                                                    row -> row.number("is_passed") == 1 ? "" : row.string("message")))
                            .strip();
        } catch (ServerFailure failure) {
            if (failure.kind() != ServerFailure.Kind.REJECTED) {
                throw failure;
            }
            fault = failure.detail();
        }
        if (!fault.isEmpty()) {
            throw new Failure(
                    "Part " + part.name() + " of " + table.name() + " in backup " + backup.name()
                            + " is damaged, or is of a kind that the embedded engine cannot read.",
                    "Use another backup, or leave its partition out.",
                    fault);
        }
        return name;
    }

    private Stream<DataPart> partsOf(List<SavedPartition> partitions) {
        return partitions.stream().flatMap(saved -> byPartition.getOrDefault(saved.partition(), List.of()).stream());
    }

    private boolean isReadable(DataPart part) {
        return !part.isOnCloudDisk() && PartName.patched(part.name()).equals(part.name());
    }

    /** Also makes sure that a name from the backup cannot lead out of the engine's folder. */
    private PartName nameOf(DataPart part) {
        return PartName.parse(part.name())
                .orElseThrow(() -> new Failure(
                        "Backup " + backup.name() + " lists a part of " + table.name()
                                + " under a name that no part can have.",
                        "Use another backup, or restore definitions only."));
    }
}
