package dev.steward.faults;

import java.util.List;
import java.util.stream.LongStream;

/** The database that is backed up and restored: a table of 600 rows, and a view that counts what is inserted into it. */
final class Shop {
    static final String ROWS = "SELECT count(), sum(n) FROM shop.t";
    static final String SAVED = "(600,179700)";
    static final List<Long> NUMBERS = LongStream.range(0, 600).boxed().toList();

    /** The rows that arrive after the backup. */
    static final List<Long> NEWER = List.of(1000L, 1001L);

    /** So that a mix-up of the two shards shows. */
    static final long NOT_ON_SECOND_SHARD = 5;

    static final String SEEN_BY_THE_VIEW = "SELECT sum(rows) FROM shop.seen";

    private Shop() {}

    static void create(Node node) {
        node.engine.run(
                "DROP DATABASE IF EXISTS shop SYNC",
                "CREATE DATABASE shop",
                "CREATE TABLE shop.t (n UInt64, text String DEFAULT hex(sipHash128(n))) ENGINE = MergeTree PARTITION BY n % 3 ORDER BY n",
                "CREATE TABLE shop.seen (rows UInt64) ENGINE = Log",
                "CREATE MATERIALIZED VIEW shop.counting TO shop.seen AS SELECT count() AS rows FROM shop.t",
                // Ten values differ from the default, so that it shows whether they have come back.
                "INSERT INTO shop.t SELECT number, if(number BETWEEN 200 AND 209, 'saved', hex(sipHash128(number))) FROM numbers(600)");
    }

    static void createOnBoth(Rig rig) {
        rig.shards().forEach(Shop::create);
        rig.shards()
                .get(1)
                .engine
                .run("ALTER TABLE shop.t DELETE WHERE n = " + NOT_ON_SECOND_SHARD + " SETTINGS mutations_sync = 1");
    }

    static boolean has(String object, Node node) {
        return !node.engine
                .ask("SELECT 1 FROM system.tables WHERE database = 'shop' AND name = '" + object + "'")
                .isEmpty();
    }

    static List<Long> rowsOn(Node node) {
        return has("t", node) ? node.engine.numbers("SELECT n FROM shop.t") : List.of();
    }
}
