package dev.steward.restore;

import static dev.steward.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.Server;
import dev.steward.job.Parallel;
import dev.steward.journal.Plan;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.TestServers;
import dev.steward.testing.Writer;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A table of 600 rows in three partitions, a view that passes on each insert, and a proxy through which Steward works. */
abstract class WriterCase extends RowCase {
    static final String ROWS = "SELECT n FROM $db.t";
    static final String SEEN = "SELECT n FROM $db.seen";
    static final List<Long> SAVED = LongStream.range(0, 600).boxed().toList();

    FaultyProxy proxy;
    Server watched;

    @BeforeEach
    void startProxy() throws IOException {
        proxy = new FaultyProxy(TestServers.embedded());
        watched = scratch.connect(proxy.settings());
    }

    @AfterEach
    void stopProxy() {
        proxy.close();
    }

    void backUpTable(String engine) {
        run(
                "CREATE TABLE $db.t (n UInt64) ENGINE = " + engine,
                "INSERT INTO $db.t SELECT number FROM numbers(600)",
                "CREATE TABLE $db.seen (n UInt64) ENGINE = MergeTree ORDER BY n",
                "CREATE MATERIALIZED VIEW $db.mv TO $db.seen AS SELECT n FROM $db.t");
        backUpRows();
    }

    Writer writing(LongUnaryOperator values) {
        var writer = new Writer(server, "INSERT INTO " + database + ".t (n) VALUES (?)", values);
        proxy.before("EXCHANGE TABLES", writer::hold);
        proxy.after("EXCHANGE TABLES", writer::resume);
        return writer;
    }

    /** Applies the plan under a writer that begins once the snapshot is taken. Returns what that has inserted. */
    List<Long> applyWhileWriting(Plan plan, LongUnaryOperator values) {
        var started = new CompletableFuture<Writer>();
        proxy.before("RENAME TABLE `_steward`.`_draft", () -> {
            if (!started.isDone()) {
                started.complete(writing(values));
                started.join().await(5);
            }
        });
        try {
            apply(plan, watched);
        } finally {
            Optional.ofNullable(started.getNow(null)).ifPresent(Writer::close);
        }
        assertThat(started.getNow(null).failures()).isEmpty();
        return started.join().acknowledged();
    }

    /** Starts an insert of the 20 values from 5,000, which takes four seconds. */
    CompletableFuture<Void> slowInsert() {
        CompletableFuture<Void> insert = Parallel.inBackground(
                () -> run(
                        "INSERT INTO $db.t (n) SELECT 5000 + number + sleepEachRow(0.2) FROM numbers(20) SETTINGS max_block_size = 1"));
        eventually()
                .until(() -> !value(
                                "SELECT count() FROM system.processes WHERE query_kind = 'Insert' AND position(query, '$db') > 0")
                        .equals("(0)"));
        return insert;
    }

    List<Long> numbers(String query) {
        return values(query).stream()
                .map(row -> Long.valueOf(row.replaceAll("[()]", "")))
                .sorted()
                .toList();
    }

    static List<Long> together(List<Long> some, List<Long> others) {
        return Stream.concat(some.stream(), others.stream()).sorted().toList();
    }

    void assertAtRest() {
        assertThat(unfinished()).isEmpty();
        assertThat(exposed()).isEmpty();
        assertThat(
                        value(
                                "SELECT count() FROM system.tables WHERE database = '$db' AND position(engine_full, 'merge_at') > 0"))
                .isEqualTo("(0)");
    }
}
