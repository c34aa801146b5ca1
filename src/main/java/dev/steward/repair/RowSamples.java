package dev.steward.repair;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Session;
import dev.steward.extract.Preview;
import dev.steward.job.Job;
import dev.steward.rows.Rows;
import dev.steward.sql.Sql;
import dev.steward.storage.LocalFiles;
import dev.steward.text.Csv;
import dev.steward.text.Utf8;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The differing rows as text. NULL is {@code \N}. */
public final class RowSamples {
    private static final int LONGEST_VALUE = 20_000;

    private final ComparedTable table;
    private final DifferingRows differing;
    private final List<String> columns;
    private final Function<Job, Session> local;

    /** One row. A side that does not have it is empty. The earlier side has no value for a column that was added since. */
    public record Sample(Verdict verdict, List<String> earlier, List<String> live, Set<Integer> differingColumns) {}

    RowSamples(ComparedTable table, DifferingRows differing, Function<Job, Session> local) {
        this.table = table;
        this.differing = differing;
        this.local = local;
        columns = table.columns();
    }

    public List<String> columns() {
        return columns;
    }

    /** The first rows with this verdict, in the order of their key. */
    public List<Sample> of(Verdict verdict, int limit, Job job) {
        Session session = local.apply(job);
        Sql order = Sql.foreign(
                Stream.concat(table.key().stream(), Stream.of("steward_key")).collect(joining(", ")));
        boolean isAdded = verdict == Verdict.ADDED;
        Sql texts = texts(LONGEST_VALUE);
        Sql rows = differing.rows(!isAdded, List.of(verdict));
        List<Text> first =
                session.list(Sql.of("SELECT ? FROM ? ORDER BY ? LIMIT ?", texts, rows, order, limit), this::textOf);
        var partners = new HashMap<String, Text>();
        if (!first.isEmpty() && (verdict == Verdict.CHANGED || verdict == Verdict.NEWER)) {
            List<String> keys = first.stream().map(Text::key).toList();
            Sql live = differing.rows(false, List.of(verdict));
            session.list(Sql.of("SELECT ? FROM ? AND hex(steward_key) IN ?", texts, live, keys), this::textOf)
                    .forEach(text -> partners.putIfAbsent(text.key, text));
        }
        return first.stream()
                .map(row -> isAdded
                        ? new Sample(verdict, List.of(), row.values, Set.of())
                        : paired(verdict, row, partners.get(row.key)))
                .toList();
    }

    /** Writes every differing row, with the two sides of a changed row on consecutive lines. */
    public void saveAsCsv(Path file, Job job) {
        job.begin("Saving the differences to " + file);
        Sql query = Sql.of(
                "SELECT ? FROM ? WHERE steward_chosen ORDER BY steward_verdict, steward_key, steward_earlier DESC",
                texts(Integer.MAX_VALUE),
                differing.name());
        LocalFiles.write(file, out -> {
            var csv = new PrintStream(new BufferedOutputStream(out), false, UTF_8);
            csv.print(csvLine(Stream.concat(Stream.of("difference", "side"), columns.stream())));
            local.apply(job).list(query, row -> {
                Stream<String> kind = Stream.of(
                        row.string("steward_verdict").toLowerCase(Locale.ROOT),
                        row.number("steward_earlier") > 0 ? "backup" : "live");
                csv.print(csvLine(Stream.concat(kind, textOf(row).values.stream())));
                return true;
            });
            if (csv.checkError()) {
                throw new IOException("The disk may be full.");
            }
        });
    }

    /** Bytes that are no text, such as those of a hash, are written as a filter would spell them. */
    private static String csvLine(Stream<String> values) {
        return Csv.line(values.map(value -> Utf8.escaped(value, "\n\r\t")).toList(), ',');
    }

    /** The hashes are of the whole values, which the texts may not be. */
    private record Text(String key, List<String> values, List<String> hashes) {}

    private Sample paired(Verdict verdict, Text earlier, @Nullable Text live) {
        if (live == null) {
            return new Sample(verdict, earlier.values, List.of(), Set.of());
        }
        Set<Integer> changed = IntStream.range(0, columns.size())
                .filter(at -> !table.match().added().contains(columns.get(at)))
                .filter(at -> !earlier.hashes.get(at).equals(live.hashes.get(at)))
                .boxed()
                .collect(toSet());
        return new Sample(verdict, earlier.values, live.values, changed);
    }

    private Sql texts(int longest) {
        Map<String, String> types = Rows.storedTypes(table.definition());

        List<String> returning =
                table.returning().stream().map(AddColumn::column).toList();
        Stream<Sql> values = IntStream.range(0, columns.size()).mapToObj(at -> {
            String column = columns.get(at);
            Sql text = Preview.textOf(column, requireNonNull(types.get(column)), Integer.MAX_VALUE);
            Sql lacking = Sql.of(
                    table.match().added().contains(column)
                            ? "steward_earlier"
                            : returning.contains(column) ? "NOT steward_earlier" : "0");
            return Sql.of(
                    "if(?, '', leftUTF8(?, ?)) AS ?, hex(sipHash64(?)) AS ?",
                    lacking,
                    text,
                    longest,
                    Sql.name("steward_text_" + at),
                    text,
                    Sql.name("steward_hash_" + at));
        });
        return Sql.of(
                "hex(steward_key) AS steward_id, steward_verdict, steward_earlier, ?", Sql.join(", ", values.toList()));
    }

    private Text textOf(Row row) {
        Function<String, List<String>> all = prefix -> IntStream.range(0, columns.size())
                .mapToObj(at -> row.string(prefix + at))
                .toList();
        return new Text(row.string("steward_id"), all.apply("steward_text_"), all.apply("steward_hash_"));
    }
}
