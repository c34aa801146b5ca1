package dev.steward.backup.repository;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.Repository;
import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.profile.KeychainSecrets;
import dev.steward.profile.Secret;
import dev.steward.profile.SshSettings;
import dev.steward.storage.S3Settings;
import dev.steward.testing.MemoryKeychain;
import dev.steward.testing.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AltinityConfigTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
general: {remote_storage: none} | /var/lib/clickhouse/backup
clickhouse: {disk_mapping: {default: /data/ch/}} | /data/ch/backup
clickhouse: {use_embedded_backup_restore: yes, embedded_backup_disk: b, disk_mapping: {b: /mnt/b/}} | /mnt/b
{general: {remote_storage: s3}, s3: {bucket: all}} | s3://all
{general: {remote_storage: s3}, s3: {bucket: all, path: ' /ch/{shard}/ '}} | s3://all/ch/01
{general: {remote_storage: sftp}, sftp: {address: Vault, username: ch, path: /srv/ch}} | sftp://ch@vault/srv/ch
{general: {remote_storage: sftp}, sftp: {address: vault, port: 2222, username: ch, path: ch}} | sftp://ch@vault:2222/~/ch
""")
    void namesTheLocation(String yaml, String location) throws IOException {
        assertThat(read(yaml).location(Map.of("shard", "01"))).isEqualTo(location);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
general: {remote_storage: azblob} | config.yml, line 1 is azblob. Steward reaches only folders, S3 and SFTP.
general: {remote_storage: s3} | has no s3.bucket
{general: {remote_storage: s3}, s3: {bucket: all, path: '{cluster}/{shard}'}} | no value for {cluster}, {shard}
{general: {remote_storage: sftp}, sftp: {address: vault, port: ssh}} | is not a number
{general: {remote_storage: none}, clickhouse: {use_embedded_backup_restore: true, embedded_backup_disk: b}} | system.disks
plugins: {a: b} | no general, s3 or sftp section
""")
    void saysWhyItNamesNoLocation(String yaml, String words) {
        assertThatThrownBy(() -> read(yaml).location(Map.of()))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(words);
    }

    @Test
    void opensItsBucketWithItsKeys() throws IOException {
        String bucket = S3Server.newBucket();
        read(
                "{general: {remote_storage: s3}, s3: {bucket: %s, path: ch, endpoint: '%s', disable_ssl: true, force_path_style: true, access_key: %s, secret_key: '%s', assume_role_arn: unused}}"
                        .formatted(
                                bucket,
                                S3Server.endpoint().replace("http://", ""),
                                S3Server.ACCESS_KEY,
                                S3Server.SECRET_KEY.reveal()));

        Repository repository = new RepositoryConfig(
                        "", S3Settings.NONE, Secret.NONE, null, 0, home.resolve("config.yml"))
                .open(Map.of("HOME", home.toString()));

        assertThat(repository.location()).isEqualTo("s3://" + bucket + "/ch");
        assertThat(repository.list(Job.unwatched())).isEmpty();
    }

    @Test
    void aPasswordGoesOnlyToTheServerAndUserThatItIsFor() throws IOException {
        ToolConfig config = read("sftp: {address: vault, username: ch, password: ' s3cret', key: /only/on/the/server}");
        var login = new SftpLogin(null, new Secret(" s3cret"));

        assertThat(config.sftpLoginAt(SshSettings.parse("ch@vault:22", null))).isEqualTo(login);
        assertThat(config.sftpLoginAt(SshSettings.parse("ch@other", null))).isEqualTo(SftpLogin.NONE);
        assertThat(config.sftpLoginAt(SshSettings.parse("dba@vault", null))).isEqualTo(SftpLogin.NONE);
        RepositoryConfig typed = RepositoryConfig.at("sftp://ch@vault/a")
                .with(login)
                .keeping(new KeychainSecrets(MemoryKeychain::new, Map.of(RepositoryConfig.SFTP_SECRET, "id")));
        assertThat(typed.movedTo("sftp://ch@vault/b").sftp()).isEqualTo(login);
        assertThat(typed.movedTo("sftp://ch@other/a").sftp()).isEqualTo(SftpLogin.NONE);
        assertThat(typed.movedTo("sftp://ch@other/a").kept().ids()).isEmpty();
        assertThat(RepositoryConfig.at("sftp://ch@other/a")
                        .withSecretsOf(typed)
                        .kept()
                        .ids())
                .isEmpty();
    }

    private ToolConfig read(String yaml) throws IOException {
        return ToolConfig.read(Files.writeString(home.resolve("config.yml"), yaml));
    }

    @ParameterizedTest
    @CsvSource({
        "s3://all/ch/01/, {shard}, s3://all/objects/01",
        "s3://all/ch/01, any, s3://all/objects/any",
        "s3://all/ch/01, {replica},",
        "s3://all/other/01, any,",
        "s3://other/ch/01, any,",
        "/ch/01, any,"
    })
    void itsObjectsBelongOnlyToItsOwnLocation(String location, String folder, String objects) throws IOException {
        ToolConfig config =
                read("{general: {remote_storage: s3}, s3: {bucket: all, path: 'ch/{shard}', object_disk_path: 'objects/"
                        + folder + "'}}");

        assertThat(config.objectsOf(location)).isEqualTo(Optional.ofNullable(objects));
    }
}
