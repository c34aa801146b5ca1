package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A command that is finished by giving it again.
 *
 * @param command takes the names from the server as it is then
 * @param query shows whether it has been done, by one of the two results
 */
record SmallChange(
        String name, Consumer<Rig> setUp, Function<Rig, String> command, String query, String before, String after)
        implements Scenario {
    private static final String ROWS = "(SELECT count() FROM shop.t)";

    static final List<Scenario> ALL = List.of(
            new SmallChange(
                    "undrop",
                    rig -> rig.run(
                            "DROP TABLE shop.t SETTINGS database_atomic_wait_for_drop_and_detach_synchronously = 0"),
                    rig -> "undrop shop.t",
                    "SELECT total_rows FROM system.tables WHERE database = 'shop' AND name = 't'",
                    "",
                    "(600)"),
            new SmallChange(
                    "attaching a part",
                    rig -> rig.run("ALTER TABLE shop.t DETACH PARTITION 1"),
                    rig -> "activity shop.t --attach "
                            + textOf("SELECT name FROM system.detached_parts WHERE database = 'shop'", rig),
                    "SELECT " + ROWS,
                    "(400)",
                    "(600)"),
            new SmallChange(
                    "killing a mutation",
                    rig -> rig.run("ALTER TABLE shop.t DELETE WHERE throwIf(n >= 0) SETTINGS mutations_sync = 0"),
                    rig -> "activity shop.t --kill "
                            + textOf("SELECT mutation_id FROM system.mutations WHERE database = 'shop'", rig),
                    "SELECT count(), " + ROWS + " FROM system.mutations WHERE database = 'shop' AND NOT is_done",
                    "(1,600)",
                    "(0,600)"),
            new SmallChange(
                    "clearing stale locks",
                    SmallChange::lock,
                    rig -> "locks clear --stale",
                    "SELECT state_id FROM meltano.state_lock ORDER BY state_id",
                    "('alive') ('stale')",
                    "('alive')"),
            new SmallChange(
                    "merging a CDC table",
                    SmallChange::createDuplicates,
                    rig -> "ingest merge cdc.t",
                    "SELECT count(), (SELECT sum(version) FROM cdc.t FINAL) FROM cdc.t",
                    "(20,20)",
                    "(10,20)"),
            new SmallChange(
                    "creating a CDC table's view",
                    SmallChange::createDuplicates,
                    rig -> "ingest view cdc.t --as cdc.current",
                    "SELECT name FROM system.tables WHERE database = 'cdc' ORDER BY name",
                    "('t')",
                    "('current') ('t')"),
            new SmallChange(
                    "purge",
                    SmallChange::setAside,
                    rig -> "aside purge" + Leftovers.listed(Source.OWN, rig),
                    "SELECT count() > 0, " + ROWS + " FROM (" + Leftovers.NAMES + ")",
                    "(1,600)",
                    "(0,600)"));

    @Override
    public String prepare(Rig rig) {
        Shop.create(rig.first);
        setUp.accept(rig);
        return command.apply(rig);
    }

    @Override
    public void check(Rig rig, boolean reportedSuccess) {
        assertThat(rig.ask(query)).isIn(reportedSuccess ? List.of(after) : List.of(before, after));
    }

    @Override
    public void recover(Rig rig, String line, Remedy remedy) {
        if (!rig.ask(query).equals(after)) {
            rig.steward(command.apply(rig)).succeeds();
        }
        check(rig, true);
        rig.assertNothingIsHalfway();
    }

    private static void lock(Rig rig) {
        EditingStates.createTables(rig);
        rig.run(
                "INSERT INTO meltano.state_lock (state_id, lock_id, locked_at) VALUES ('stale', '1', now() - 7200), ('alive', '2', now())");
    }

    private static void createDuplicates(Rig rig) {
        rig.run(
                "DROP DATABASE IF EXISTS cdc SYNC",
                "CREATE DATABASE cdc",
                "CREATE TABLE cdc.t (id UInt64, version UInt64) ENGINE = ReplacingMergeTree(version) ORDER BY id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1",
                "INSERT INTO cdc.t SELECT number, 1 FROM numbers(10)",
                "INSERT INTO cdc.t SELECT number, 2 FROM numbers(10)");
    }

    private static void setAside(Rig rig) {
        rig.run("INSERT INTO shop.t (n) VALUES (1000)");
        rig.steward(Source.OWN.restoring(rig) + " --table shop.t --replace").succeeds();
    }

    private static String textOf(String query, Rig rig) {
        return rig.ask(query).replaceAll("[(')]", "");
    }
}
