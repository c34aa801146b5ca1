package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LongPlanTest extends CliCase {

    @Test
    void aSecretIsMaskedEvenWhereThePlanIsCutInsideIt() {
        String database = scratch.database();
        String repository = home.resolve("backups").toString();
        String secret = "hunter2".repeat(5000);
        scratch.runIn(database, "CREATE VIEW $db.v AS SELECT '' AS password WHERE password = '" + secret + "'");
        connected("backup", "create", repository, "--name", "b", "--database", database)
                .exits(0);
        scratch.runIn(database, "DROP VIEW $db.v");
        typed = "n\n";

        String shown = connected("restore", repository, "b").exits(3).err();

        assertThat(shown.contains("hunter2")).as("the secret is shown").isFalse();
        assertThat(shown).contains("password = '[HIDDEN]'");
    }
}
