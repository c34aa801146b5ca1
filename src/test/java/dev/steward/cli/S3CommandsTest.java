package dev.steward.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.S3Storage;
import dev.steward.testing.S3Server;
import dev.steward.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class S3CommandsTest extends CliCase {
    private String bucket;
    private String database;

    @BeforeEach
    void createBucket() {
        bucket = S3Server.newBucket();
        database = scratch.database();
        scratch.runIn(database, "CREATE TABLE $db.t (a UInt8) ENGINE = MergeTree ORDER BY a");
        environment.putAll(Map.of(
                "HOME",
                home.toString(),
                "AWS_ENDPOINT_URL",
                S3Server.endpoint(),
                "AWS_ACCESS_KEY_ID",
                S3Server.ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY",
                S3Server.SECRET_KEY.reveal()));
    }

    @Test
    void anEncryptedBackupIsMadeVerifiedRestoredAndPruned() {
        String repository = "s3://" + bucket + "/steward";
        String key = home.resolve("key").toString();
        steward("backup", "generate-key", key).exits(0);
        steward("backup", "generate-key", key).exits(3);
        Stream.of("old", "new")
                .forEach(name -> connected(
                                "backup",
                                "create",
                                repository,
                                "--name",
                                name,
                                "--database",
                                database,
                                "--key-file",
                                key)
                        .exits(0));
        connected("backup", "create", repository, "--name", "new", "--database", database)
                .exits(3);
        scratch.runIn(database, "DROP TABLE $db.t SYNC");

        assertThat(steward("backup", "verify", repository, "new").exits(1).err())
                .contains("is encrypted");
        assertThat(steward("--key-file", key, "backup", "verify", repository, "new")
                        .exits(0)
                        .out())
                .contains("complete and intact");
        connected("restore", repository, "new", "--table", database + ".t", "--key-file", key, "--yes")
                .exits(0);
        assertThat(scratch.tablesIn(database)).containsExactly("t");

        assertThat(steward("backup", "prune", repository, "--keep", "1", "--dry-run")
                        .exits(0)
                        .out())
                .containsPattern("delete +old");
        steward("backup", "prune", repository, "--keep", "1").exits(3);
        steward("backup", "prune", repository, "--keep", "1", "--yes").exits(0);
        assertThat(new S3Storage(repository, S3Server.settings(), environment).prefixes())
                .containsExactly("new");
        assertThat(steward("journal").exits(0).out()).contains("Delete backup old");
    }

    @Test
    void chBackupsOwnBucketIsBrowsedFromItsConfigurationAndGuarded() throws IOException {
        var sample = new FolderStorage(Samples.chBackup("legacy-encrypted", home));
        var target = new S3Storage("s3://" + bucket + "/ch_backup", S3Server.settings(), environment);
        Parallel.forEach(
                sample.keys("full1"),
                8,
                Job.unwatched(),
                key -> target.write(key, out -> Files.copy(Path.of(sample.location(), key), out)));
        Path config = home.resolve("ch-backup.conf");
        Files.writeString(
                config,
                Files.readString(config)
                        .replace("http://127.0.0.1:9000", S3Server.endpoint())
                        .replace("bucket: backups", "bucket: " + bucket)
                        .replace("testkey", S3Server.ACCESS_KEY)
                        .replace("testsecret", S3Server.SECRET_KEY.reveal()));
        environment.keySet().removeIf(name -> name.startsWith("AWS_"));
        UnaryOperator<String[]> configured =
                line -> Stream.concat(Stream.of("--ch-backup-config", config.toString(), "backup"), Stream.of(line))
                        .toArray(String[]::new);

        assertThat(steward(configured.apply(new String[] {"list", "--json"}))
                        .exits(0)
                        .json()
                        .findValuesAsText("layout"))
                .containsExactly("legacy");
        assertThat(steward(configured.apply(new String[] {"show", target.location(), "full1"}))
                        .exits(0)
                        .out())
                .contains("shop.orders", "function with_vat");
        steward(configured.apply(new String[] {"verify", target.location(), "full1"}))
                .exits(0);
        steward(configured.apply(new String[] {"delete", target.location(), "full1", "--yes"}))
                .exits(3);
        assertThat(connected(configured.apply(new String[] {"create", target.location(), "--database", database}))
                        .exits(3)
                        .err())
                .contains("retain_count");
        assertThat(target.prefixes()).containsExactly("full1");
        connected(configured.apply(new String[] {"create", target.location(), "--database", database, "--yes"}))
                .exits(0);
    }

    @Test
    void aSavedRepositoryKeepsTheEndpointThatAVariableGave() {
        RepositoryConfig saved = RepositoryConfig.at("s3://" + bucket).forSaving(environment, false);

        assertThat(saved.s3().endpoint()).isEqualTo(S3Server.endpoint());
    }
}
