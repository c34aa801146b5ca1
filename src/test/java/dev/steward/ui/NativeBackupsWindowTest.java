package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.javafx.scene.input.DragboardHelper;
import com.sun.javafx.tk.TKClipboard;
import dev.steward.failure.Action;
import dev.steward.sql.TableName;
import dev.steward.testing.Fx;
import dev.steward.testing.NativeFiles;
import dev.steward.testing.Samples;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Destination;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javafx.event.Event;
import javafx.scene.Scene;
import javafx.scene.control.TextField;
import javafx.scene.input.DragEvent;
import javafx.scene.input.Dragboard;
import javafx.scene.input.KeyCode;
import javafx.scene.input.TransferMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class NativeBackupsWindowTest extends WindowCase {
    @RegisterExtension
    final Scratch scratch = Scratch.onEmbeddedEngine();

    @Test
    void asksForThePasswordOfAZipAndForAMissingBase() throws Exception {
        Path root = Samples.nativeBackups(home.resolve("samples"));
        Path base = Files.move(root.resolve("full"), home.resolve("moved"));
        openBackups();

        picked = root.resolve("locked.zip");
        click("#repository");
        click("Open a tar or a zip…");
        click("Give the password of the zip…");
        type("#archivePassword", "open sesame");
        screenshot("native-password");
        click("#unlock");
        click("#verify");
        see("locked.zip is complete and intact");
        click("Close");

        picked = root;
        click("#repository");
        click("#chooseFolder");
        click("incr");
        see("needs the base full");
        screenshot("native-base");
        click("Say where the base is…");
        type("#answer", base.toString());
        click("#accept");
        type("#objectFilter", "rates");
        click("rates");
        see("does not save the rows of Join tables");
        screenshot("native-backups");
    }

    @Test
    void theOverviewSaysWhatABackupHoldsThatDoesNotRecordItsScope() throws Exception {
        String database = scratch.database();
        scratch.runIn(
                database,
                "CREATE TABLE $db.t ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n",
                "BACKUP DATABASE $db TO Disk('backups', '$db/nightly')");
        openBackups();

        picked = Path.of(
                scratch.column("SELECT path AS v FROM system.disks WHERE name = 'backups'")
                        .get(0),
                database);
        click("#repository");
        click("#chooseFolder");
        see("nightly");
        click("#navOverview");

        see("nightly holds schema and rows.");
        screenshot("overview-native");
    }

    @Test
    void aBackupOfTheServerIsBrowsedByItsPlace() throws Exception {
        String database = scratch.database();
        scratch.runIn(
                database,
                "CREATE TABLE $db.lost ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n",
                "BACKUP DATABASE $db TO Disk('backups', '$db.tar.gz')",
                "DROP TABLE $db.lost SYNC");
        openBackups();

        click("#serverSide");
        see(database + ".tar.gz");
        screenshot("native-operations");
        click("#startRestore");
        assertThat(((TextField) usable("#place")).getText()).isEqualTo("Disk('backups', '" + database + ".tar.gz')");
        screenshot("native-start-restore");
        click("#browseBackup");
        see(database + ".lost");
        click("#objectMenu");
        click("Rows…");
        see("1 row");
    }

    @Test
    void anArchiveThatIsDroppedOnTheWindowOpens() throws Exception {
        Path archive = Samples.nativeBackups(home.resolve("samples")).resolve("whole.tar.zst");
        open(new Destination.Remote(TestServers.embedded(), scratch.meltano()));
        see("No blocking locks");

        assertThat(drop(archive, archive)).as("two files at once").isFalse();
        assertThat(drop(archive)).isTrue();

        click("#verify");
        see("whole.tar.zst is");
        assertThat(drop(archive)).as("while a dialog is open").isFalse();
    }

    @Test
    void aClustersBackupOffersOneShardOrAll() throws Exception {
        String database = scratch.database();
        var table = new TableName(database, "t");
        scratch.runIn(
                database,
                "CREATE TABLE $db.t ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n",
                "BACKUP TABLE $db.t TO Disk('backups', '$db-1') SETTINGS deduplicate_files = 0",
                "TRUNCATE TABLE $db.t",
                "INSERT INTO $db.t VALUES (2)",
                "BACKUP TABLE $db.t TO Disk('backups', '$db-2') SETTINGS deduplicate_files = 0",
                "TRUNCATE TABLE $db.t");
        Path disk = Path.of(scratch.column("SELECT path AS v FROM system.disks WHERE name = 'backups'")
                .get(0));
        picked = home.resolve("cluster");
        new NativeFiles()
                .withAll("shards/1/replicas/1/", disk.resolve(database + "-1"))
                .withAll("shards/2/replicas/1/", disk.resolve(database + "-2"))
                .writeTo(picked);
        openBackups();
        click("#repository");
        click("#chooseFolder");

        reviewReplacing();
        usable(Action.MERGE_SHARDS.label() + "…");
        screenshot("native-shards");
        click(Action.FROM_SHARD.label() + "…");
        assertFocusOn("shard");
        robot.type(KeyCode.DOWN, 2);
        see("Shard 2");
        screenshot("native-shard");
        click("#review");
        apply();
        assertThat(scratch.column("SELECT n AS v FROM ?", table)).containsExactly("2");

        reviewReplacing();
        click(Action.MERGE_SHARDS.label() + "…");
        apply();
        assertThat(scratch.column("SELECT n AS v FROM ? ORDER BY n", table)).containsExactly("1", "2");
    }

    private void reviewReplacing() {
        click("#restore");
        click("#next");
        click("#replace");
        click("#review");
    }

    private void apply() {
        click("#apply");
        see("read the result back");
        click("Close");
    }

    /** The headless platform has no drag from outside, so this fires the events of one. Returns whether the window took the files. */
    private boolean drop(Path... files) {
        var clipboard = (TKClipboard) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {TKClipboard.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "getContent" -> Stream.of(files).map(Path::toFile).toList();
                    case "getTransferModes" -> Set.of(TransferMode.COPY);
                    default -> null;
                });
        return Fx.get(() -> {
            Dragboard board = DragboardHelper.createDragboard(clipboard);
            Scene scene = stage.getScene();
            var over = new DragEvent(
                    scene, scene, DragEvent.DRAG_OVER, board, 9, 9, 9, 9, TransferMode.COPY, null, null, null);
            Event.fireEvent(scene, over);
            var dropped = new DragEvent(
                    scene, scene, DragEvent.DRAG_DROPPED, board, 9, 9, 9, 9, TransferMode.COPY, null, null, null);
            Event.fireEvent(scene, dropped);
            assertThat(dropped.isDropCompleted()).isEqualTo(over.isAccepted());
            return dropped.isDropCompleted();
        });
    }

    private void openBackups() throws TimeoutException {
        open(new Destination.Remote(TestServers.embedded(), scratch.meltano()));
        click("#navBackups");
    }
}
