package dev.steward.extract;

import dev.steward.archive.DataPart;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Finds the value and the rows of each partition from the small files of its parts. */
record PartitionDetails(Definition table, ScratchEngine scratch, Job job) {
    private record Found(OptionalLong rows, Optional<byte[]> value) {}

    List<SavedPartition> of(List<SavedPartition> partitions, Function<SavedPartition, List<DataPart>> partsOf) {
        job.begin("Reading the partitions", partitions.size(), Progress.Unit.ITEMS);
        List<Found> found =
                Parallel.map(partitions, Storage.PARALLEL_REQUESTS, job, saved -> read(partsOf.apply(saved)));
        List<byte[]> values = found.stream().flatMap(one -> one.value.stream()).toList();
        Iterator<String> labels = labelsOf(values).iterator();
        var described = new ArrayList<SavedPartition>();
        for (SavedPartition saved : partitions) {
            Found own = found.get(described.size());
            described.add(new SavedPartition(
                    saved.partition(),
                    own.value.isPresent() ? labels.next() : saved.partition().equals("all") ? "tuple()" : "",
                    own.rows.orElse(SavedPartition.UNCOUNTED),
                    saved.bytes(),
                    saved.partsSignature(),
                    null));
        }
        return described;
    }

    private Found read(List<DataPart> parts) {
        List<DataPart> readable = parts.stream()
                .filter(part -> part.whyUnreadable().isEmpty() && !part.name().startsWith("patch-"))
                .toList();
        long[] counts =
                readable.stream().flatMapToLong(part -> part.rows().stream()).toArray();
        job.advance(1);
        return new Found(
                counts.length == parts.size() && !parts.isEmpty()
                        ? OptionalLong.of(LongStream.of(counts).sum())
                        : OptionalLong.empty(),
                readable.stream().findFirst().flatMap(DataPart::partitionValue));
    }

    /** As {@code system.parts} shows them. Only an engine knows the types of the key's expressions. */
    private List<String> labelsOf(List<byte[]> values) {
        if (values.isEmpty()) {
            return List.of();
        }
        scratch.prepare(0, "Reading the partitions", job);
        Session local = ReplaySettings.applyTo(LosslessSettings.readingInOrder(scratch.session(job)));
        TableName bare = ScratchEngine.newTable();
        local.execute(BareTable.of(table).create(Sql.of("?", bare), null));
        List<String> key = ParsedDefinition.of(table).keyOf("PARTITION BY");
        String type = local.list(
                        Sql.of("DESCRIBE (SELECT (?) AS v FROM ?)", Sql.foreign(String.join(", ", key)), bare),
                        row -> row.string("type"))
                .get(0);
        Path file = scratch.newFile();
        LocalFiles.write(file, out -> {
            for (byte[] value : values) {
                out.write(value);
            }
        });
        String query = "SELECT ifNull(toString(v), 'NULL') AS label FROM ?";
        List<String> labels = local.strings(Sql.of(query, scratch.reading(file, "RowBinary", "v " + type)));
        return labels.size() == values.size() ? labels : Collections.nCopies(values.size(), "");
    }
}
