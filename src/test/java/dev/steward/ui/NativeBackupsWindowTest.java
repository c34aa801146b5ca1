package dev.steward.ui;

import dev.steward.testing.Samples;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Destination;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeoutException;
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
    void aBackupOfTheServerIsBrowsedByItsPlace() throws Exception {
        String database = scratch.database();
        scratch.runIn(
                database,
                "CREATE TABLE $db.lost ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n",
                "BACKUP DATABASE $db TO Disk('backups', '$db.tar.gz')",
                "DROP TABLE $db.lost SYNC");
        openBackups();

        click("#serverSide");
        screenshot("native-operations");
        click("#startRestore");
        type("#place", "Disk('backups', '" + database + ".tar.gz')");
        screenshot("native-start-restore");
        click("#browseBackup");
        see(database + ".lost");
        click("Rows…");
        see("1 row");
    }

    private void openBackups() throws TimeoutException {
        open(new Destination.Remote(TestServers.embedded(), scratch.meltano()));
        click("#navBackups");
    }
}
