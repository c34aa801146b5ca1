package dev.steward.ingest;

import static java.util.stream.Collectors.joining;

import dev.steward.app.Wiring;
import dev.steward.ingest.health.Health;
import dev.steward.ingest.health.ScanLimits;
import dev.steward.ingest.health.Scanner;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.CdcTables;
import dev.steward.job.Job;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.sql.TableName;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Workbench;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A database of CDC tables whose duplicates stay put, and a Steward with a home of its own. */
abstract class IngestCase {

    /** OPTIMIZE takes no notice of it. */
    static final String NO_MERGES = " SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1";

    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    @TempDir
    Path home;

    final Job job = Job.unwatched();
    Workbench workbench;
    String db;

    @BeforeEach
    void prepare() {
        workbench = Wiring.workbench(TestServers.environment(home), Clock.systemUTC());
        db = scratch.database();
    }

    void sql(String... statements) {
        scratch.runIn(db, statements);
    }

    TableName name(String table) {
        return new TableName(db, table);
    }

    CdcTable table(String table) {
        return CdcTables.named(name(table), scratch.session());
    }

    Health scan(String table) {
        return scan(table, ScanLimits.DEFAULT);
    }

    Health scan(String table, ScanLimits limits) {
        return new Scanner(scratch.session(), limits).scan(table(table));
    }

    List<String> values(String query) {
        return scratch.column(query.replace("$db", db));
    }

    JournalEntry apply(Plan plan) {
        return workbench.plans().apply(plan, scratch.server(), job);
    }

    /** Key 1 has a version waiting, 2 one in another partition, 3 is deleted, 4 was deleted and is back, and 5 is plain. */
    void streamkap() {
        sql(
                """
                CREATE TABLE $db.t (id UInt32, month UInt8, status String, __deleted Bool, _streamkap_ts_ms Int64, _streamkap_source_ts_ms Nullable(Int64),
                  _streamkap_deleted UInt8 MATERIALIZED __deleted)
                ENGINE = ReplacingMergeTree(_streamkap_ts_ms, _streamkap_deleted) PARTITION BY month ORDER BY id""" + NO_MERGES,
                "INSERT INTO $db.t VALUES (1, 1, 'new', 0, 1000, 900), (2, 1, 'new', 0, 1000, 900), (3, 1, 'new', 0, 1000, 900), (4, 2, 'new', 1, 1000, NULL), (5, 2, 'new', 0, 1000, 900)",
                "INSERT INTO $db.t VALUES (1, 1, 'paid', 0, 2000, 1900), (2, 2, 'moved', 0, 2000, 1900), (3, 1, 'new', 1, 2000, 1900), (4, 2, 'back', 0, 5000, 3500)");
    }

    static String words(List<Note> notes) {
        return notes.stream().map(Note::text).collect(joining("\n"));
    }
}
