package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.testing.FaultyProxy;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The engine cannot run ON CLUSTER, so these tests end before the BACKUP. */
class ServerSideClusterTest extends ClusterCase {
    private static final String BACKUP = "server-side backup Disk('backups','b') --database $db --on-cluster ";

    @BeforeEach
    void createTable() {
        onBoth(
                "CREATE TABLE $db.t " + ORDERS
                        + " SETTINGS enable_block_number_column = 1, enable_block_offset_column = 1",
                "INSERT INTO $db.t VALUES (1, 'old')");
    }

    @Test
    void whatOnlyAnotherNodeWouldLeaveOutIsRefused() {
        at(first, BACKUP + "two --dry-run").exits(0);
        run(
                second,
                "SYSTEM STOP MERGES $db.t",
                "ALTER TABLE $db.t DELETE WHERE n = 1 SETTINGS mutations_sync = 0",
                "CREATE TABLE $db.away " + ORDERS,
                "DETACH TABLE $db.away");

        Result refused = at(first, BACKUP + "two --dry-run");
        run(second, "ATTACH TABLE $db.away");

        assertThat(refused.exits(3).err())
                .contains("On shard 2: The backup would lack a mutation", database + ".away is detached")
                .doesNotContain("shard 1");
    }

    @Test
    void anotherNodesPatchesAreAppliedBeforeTheBackupStarts() throws IOException {
        run(second, "UPDATE $db.t SET note = 'new' WHERE n = 1");
        assertThat(at(first, BACKUP + "two --dry-run").exits(3).err()).contains("On shard 2", "--apply-patches");

        try (var proxy = new FaultyProxy(first.settings())) {
            proxy.swallowOnce("BACKUP DATABASE");
            at(proxy.settings(), BACKUP + "two --apply-patches --no-wait");
            assertThat(proxy.count("BACKUP DATABASE")).isOne();
        }

        assertThat(ask(second, "SELECT note FROM $db.t SETTINGS apply_patch_parts = 0"))
                .contains("new");
    }

    @Test
    void nodesThatCannotBeCheckedNeedConsent() {
        assertThat(at(first, BACKUP + "unlisted --dry-run").exits(3).err())
                .contains("cannot check", "--allow-incomplete");
        at(first, BACKUP + "unlisted --dry-run --allow-incomplete").exits(0);
    }
}
