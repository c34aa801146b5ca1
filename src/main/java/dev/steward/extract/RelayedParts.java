package dev.steward.extract;

import dev.steward.archive.Backup;
import dev.steward.archive.DataPart;
import dev.steward.archive.TableData;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.PartName;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Rows that a backup holds as data parts. Each part is checked, attached in the scratch engine, streamed to the target and discarded. */
final class RelayedParts implements RowSource {

    /** Parts of so many bytes nearly always have the rows for a preview. */
    private static final long LIKELY_SAMPLE = 64_000_000;

    private final Backup backup;
    private final TableEntry table;
    private final List<DataPart> parts;
    /** Parts that the backup lacks, and whose names do not tell their partition. */
    private final List<DataPart> unplaced;

    private final TableData.DataParts data;
    private final ScratchEngine scratch;

    /** Oldest first, because of two rows with the same key and version the later one wins. */
    private final SortedMap<String, List<DataPart>> byPartition = new TreeMap<>();

    RelayedParts(Backup backup, TableEntry table, TableData.DataParts data, ScratchEngine scratch) {
        parts = data.parts();
        this.data = data;
        this.backup = backup;
        this.table = table;
        this.scratch = scratch;
        Predicate<DataPart> isUnplaced = part ->
                !part.whyUnreadable().isEmpty() && PartName.parse(part.name()).isEmpty();
        unplaced = parts.stream().filter(isUnplaced).toList();
        if (!parts.isEmpty() && unplaced.size() == parts.size()) {
            // Without any partition, the table would count as empty.
            byPartition.put("", List.of());
        }
        parts.stream()
                .filter(isUnplaced.negate())
                .sorted(Comparator.comparingLong(part -> nameOf(part).firstBlock()))
                .forEach(part -> byPartition
                        .computeIfAbsent(
                                isPartitioned() ? PartName.patched(nameOf(part).partition()) : "",
                                absent -> new ArrayList<>())
                        .add(part));
    }

    @Override
    public Definition storage() {
        return backup.definitionOf(table.name());
    }

    @Override
    public List<SavedPartition> slices() {
        var slices = new ArrayList<SavedPartition>();
        byPartition.forEach((partition, own) -> {
            long bytes = own.stream()
                    .filter(DataPart::givesRows)
                    .mapToLong(DataPart::bytes)
                    .sum();
            String signature = isPartitioned()
                    ? PartName.signatureOf(own.stream().map(DataPart::name).toList())
                    : "";
            slices.add(new SavedPartition(partition, "", SavedPartition.UNCOUNTED, bytes, signature, null));
        });
        return slices;
    }

    @Override
    public List<SavedPartition> describedSlices(Job job) {
        return new PartitionDetails(storage(), scratch, job)
                .of(slices(), saved -> partsOf(List.of(saved)).toList());
    }

    @Override
    public boolean isSequential() {
        return !parts.isEmpty() && parts.get(0).isSequential();
    }

    @Override
    public int position() {
        return isSequential() ? parts.get(0).position() : 0;
    }

    /** None for a table whose merges remove rows, because one part does not show which rows would stay. */
    @Override
    public List<String> hashed() {
        return Rows.areThinnedByMerges(storage()) ? List.of() : RowChecksum.hashable(storage());
    }

    @Override
    public List<String> unrestorable(List<SavedPartition> chosen) {
        var sentences = new ArrayList<>(TableData.DataParts.unreadableAmong(
                Stream.concat(partsOf(chosen), unplaced.stream()).toList(), table.name()));
        List<String> patches = partsOf(chosen)
                .filter(part -> part.whyUnreadable().isEmpty() && part.isPatch())
                .map(DataPart::name)
                .toList();
        if (!patches.isEmpty()) {
            sentences.add("These parts of " + table.name() + " are lightweight updates, which cannot be applied here: "
                    + Amounts.some(patches) + ".");
        }
        return sentences;
    }

    @Override
    public List<String> warnings() {
        return data.warnings();
    }

    @Override
    public List<String> notes() {
        return data.notes();
    }

    @Override
    public List<PendingMutation> pending(List<SavedPartition> chosen) {
        return PendingMutation.together(
                partsOf(chosen).flatMap(this::changesPendingFor).distinct());
    }

    @Override
    public void prepare(List<SavedPartition> chosen, Job job) {
        partsOf(chosen).filter(DataPart::givesRows).forEach(scratch::announce);
        long largest = partsOf(chosen)
                .filter(DataPart::givesRows)
                .map(DataPart::bytes)
                .sorted(Comparator.reverseOrder())
                .limit(isSequential() ? 1 : ScratchEngine.PARTS_AT_ONCE)
                .reduce(0L, Long::sum);
        // A part of a sequential backup is on the disk twice while it is unpacked.
        scratch.prepare(isSequential() ? 2 * largest : largest, "Reading the parts of " + table.name(), job);
    }

    @Override
    public SavedPartition load(
            SavedPartition saved, TableName into, String queryId, LoadOptions options, Session target) {
        // A part may have a column in an older type, and the conversion of a time depends on the zone.
        scratch.followZone(target.timeZone());
        List<DataPart> readable =
                partsOf(List.of(saved)).filter(DataPart::givesRows).toList();
        if (isSequential()) {
            // Again, because this may be a second attempt at the partition.
            readable.forEach(scratch::announce);
        }
        BiFunction<DataPart, Job, AttachedPart> attaching =
                (part, job) -> AttachedPart.of(part, backup, table.name(), options.acceptsLoss(), scratch, job);
        var inserts = new AtomicInteger();
        var loaded = new ConcurrentLinkedQueue<SavedPartition>();
        Parallel.forEach(runsOf(readable, options), ScratchEngine.PARTS_AT_ONCE, target.job(), run -> {
            try (var queue = new PartQueue<>(run, attaching, scratch.roomForParts(), target.job())) {
                for (int left = run.size(); left > 0; left--) {
                    loaded.add(relay(
                            saved, queue.next(), into, queryId + "-" + inserts.getAndIncrement(), options, target));
                }
            }
        });
        return saved.summing(loaded);
    }

    /** Takes the smallest parts, because only whole parts can be read. */
    @Override
    public Sql sample(int rows, Job job) {
        var selects = new ArrayList<Sql>();
        long found = 0;
        List<DataPart> smallestFirst = parts.stream()
                .filter(DataPart::givesRows)
                .sorted(Comparator.comparingLong(DataPart::bytes))
                .toList();
        long announced = 0;
        for (DataPart part : smallestFirst.stream().limit(rows).toList()) {
            if (announced < LIKELY_SAMPLE) {
                scratch.announce(part);
                announced += part.bytes();
            }
        }
        for (Iterator<DataPart> smallest = smallestFirst.iterator(); found < rows && smallest.hasNext(); ) {
            DataPart part = smallest.next();
            scratch.prepare(part.bytes(), "The preview", job);
            AttachedPart attached = AttachedPart.of(part, backup, table.name(), false, scratch, job);
            if (!attached.defaults().uncomputed().isEmpty()) {
                throw new Failure(
                        "Some values of " + Amounts.some(attached.defaults().uncomputed()) + " in " + table.name()
                                + " come from a DEFAULT that only a server can compute, so Steward cannot show them.",
                        "Restore the table under another name to see its rows.");
            }
            found += Rows.count(attached.table(), scratch.session(job));
            selects.add(Sql.of("SELECT * FROM ?", attached.rows()));
        }
        if (selects.isEmpty()) {
            throw new Failure(String.join(" ", unrestorable(slices())), "");
        }
        return Sql.of("(?)", Sql.join(" UNION ALL ", selects));
    }

    private SavedPartition relay(
            SavedPartition saved,
            AttachedPart attached,
            TableName into,
            String queryId,
            LoadOptions options,
            Session target) {
        DataPart part = attached.part();
        List<PendingMutation> applied =
                options.marksPending() ? changesPendingFor(part).toList() : List.of();
        String subject = "Part " + part.name() + " of " + table.name();
        attached.defaults().requireRightUnder(applied, subject);
        if (options.intoLiveDefinition()) {
            attached.defaults().requireUnchangedIn(into, subject, target);
        }
        Session local = LosslessSettings.readingInOrder(scratch.session(target.job()));
        List<String> hashed = hashed();
        RowChecksum checksum = attached.checksum(hashed, local);
        var meter = new PieceProgress(target.job(), part.bytes(), checksum.rows());
        List<String> marks =
                applied.stream().map(PendingMutation::id).distinct().toList();
        var sent = new ArrayList<>(attached.columnsToSend());
        if (!marks.isEmpty()) {
            sent.add(PendingMutation.COLUMN);
        }
        if (checksum.rows() > 0) {
            Sql statement = options.kept().statement(into, sent, this::storage);
            long written = LosslessSettings.writing(target)
                    .copyIn(
                            statement,
                            queryId,
                            out -> local.copyOut(sent, attached.rowsMarked(marks), out, meter::addRows));
            options.kept().record(into, checksum.rows(), written);
        }
        meter.finish();
        local.execute(Sql.of("DROP TABLE ? SYNC", attached.table()));
        boolean hasFingerprint = !hashed.isEmpty() && sent.containsAll(hashed);
        return saved.counted(checksum.rows(), hasFingerprint ? Long.valueOf(checksum.fingerprint()) : null);
    }

    /**
     * The parts of a run are inserted in their order, and the runs side by side. The order matters where merges may combine rows. A
     * Log table takes one insert at a time, and another insert would give up waiting for its lock.
     */
    private List<List<DataPart>> runsOf(List<DataPart> readable, LoadOptions options) {
        boolean mayMerge = Rows.areMerged(storage()) || options.intoLiveDefinition();
        boolean inOrder = isSequential() || mayMerge || !isPartitioned();
        return inOrder ? List.of(readable) : readable.stream().map(List::of).toList();
    }

    private Stream<PendingMutation> changesPendingFor(DataPart part) {
        return part.pending().stream().filter(mutation -> mutation.changesValuesOf(storage()));
    }

    /** The files of a Log or Memory table count as one part. */
    private boolean isPartitioned() {
        return table.engine().endsWith("MergeTree");
    }

    private Stream<DataPart> partsOf(List<SavedPartition> partitions) {
        return partitions.stream().flatMap(saved -> byPartition.getOrDefault(saved.partition(), List.of()).stream());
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
