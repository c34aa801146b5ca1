package dev.steward.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import dev.steward.job.Job;
import dev.steward.profile.Secret;
import dev.steward.testing.AwsMock;
import dev.steward.testing.Certified;
import dev.steward.testing.StewardProcess;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AwsLoginTest {
    private static final String ROLE = "arn:aws:iam::1:role/reader";

    @TempDir
    Path home;

    private final Map<String, String> environment = new HashMap<>();
    private AwsMock aws;

    @BeforeEach
    void startMock() throws Exception {
        aws = new AwsMock(true);
        environment.putAll(TestServers.environment(home));
        environment.putAll(aws.endpoints());
        environment.put(
                "AWS_CA_BUNDLE", Certified.AUTHORITY.writeCertificate(home).toString());
    }

    @AfterEach
    void stopMock() {
        aws.close();
    }

    @Test
    void assumesAChainOfRolesOnce() throws IOException {
        profiles(
                "[default]",
                "role_arn = " + ROLE,
                "source_profile = middle",
                "external_id = agreed",
                "[profile middle]",
                "role_arn = arn:aws:iam::1:role/middle",
                "source_profile = middle",
                "aws_access_key_id = OwnKey",
                "aws_secret_access_key = s");

        bucket().prefixes();

        assertThat(aws.requests)
                .satisfiesExactly(
                        first -> assertThat(first).contains("role/middle", "Credential=OwnKey/"),
                        second -> assertThat(second).contains(ROLE, "ExternalId=agreed", "Credential=AssumeRoleKey/"),
                        listing -> assertThat(listing).contains("/bucket", "Credential=AssumeRoleKey/"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void takesAWebIdentityFromTheVariablesOrTheProfile(boolean inVariables) throws IOException {
        String token = Files.writeString(home.resolve("token"), "signed-token").toString();
        if (inVariables) {
            environment.putAll(Map.of("AWS_ROLE_ARN", ROLE, "AWS_WEB_IDENTITY_TOKEN_FILE", token));
        } else {
            profiles("[default]", "role_arn = " + ROLE, "web_identity_token_file = " + token);
        }

        bucket().prefixes();

        assertThat(aws.requests)
                .satisfiesExactly(
                        login -> assertThat(login).contains(ROLE, "WebIdentityToken=signed-token"),
                        listing -> assertThat(listing).contains("Credential=AssumeRoleWithWebIdentityKey/"));
    }

    @Test
    void runsACredentialProcess() throws IOException {
        Path keys = Files.writeString(
                home.resolve("keys.json"),
                "{\"Version\": 1, \"AccessKeyId\": \"ProcessKey\", \"SecretAccessKey\": \"s\"}");
        profiles("[default]", "credential_process = cat " + keys);

        bucket().prefixes();

        assertThat(aws.requests).singleElement().asString().contains("Credential=ProcessKey/");
    }

    /** In a process of its own, because the SDK looks for the token in the process's home folder. */
    @ParameterizedTest
    @CsvSource({
        "sso_session = work, work, 2999, cached-token",
        "sso_session = work, work, 2001, renewed-token",
        "sso_start_url = https://localhost/start, https://localhost/start, 2999, cached-token"
    })
    void signsOnWithTheTokenOfTheAwsCommandLine(String setting, String cacheName, int expiry, String token)
            throws Exception {
        profiles(
                "[default]",
                setting,
                "sso_region = eu-west-1",
                "sso_account_id = 1",
                "sso_role_name = reader",
                "[sso-session work]",
                "sso_region = eu-west-1",
                "sso_start_url = https://localhost/start");
        String name =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(cacheName.getBytes(UTF_8)));
        Files.writeString(
                Files.createDirectories(home.resolve(".aws/sso/cache")).resolve(name + ".json"), """
{"startUrl": "https://localhost/start", "accessToken": "cached-token",  "expiresAt": "%d-01-01T00:00:00Z", "refreshToken": "r", "clientId": "i", "clientSecret": "s", "registrationExpiresAt": "2999-01-01T00:00:00Z"}
""".formatted(expiry));

        try (var steward = new StewardProcess(home, environment, "backup", "list", "s3://bucket")) {
            assertThat(steward.exitCode()).as(steward.err()).isZero();
        }

        assertThat(aws.requests)
                .anySatisfy(login -> assertThat(login).contains("role_name=reader", token))
                .last()
                .asString()
                .contains("Credential=SignOnKey/");
    }

    @ParameterizedTest
    @CsvSource({
        "region = eu-west-1, There are no S3 keys",
        "role_arn = r; credential_source = Ec2InstanceMetadata, only if you allow it",
        "role_arn = r; credential_source = EcsContainer, only if you allow it",
        "role_arn = r; source_profile = b; [profile b]; role_arn = r; source_profile = default, lead back",
        "role_arn = r; source_profile = absent, has no keys with which to assume",
        "role_arn = r; source_profile = b; mfa_serial = m, needs an MFA code",
        "sso_session = steward-test-never-signed-on; sso_region = eu-west-1; sso_account_id = 1; sso_role_name = r, aws sso login --profile default"
    })
    void aProfileThatCannotLogInSaysWhyAndAsksNobody(String lines, String words) throws IOException {
        profiles("[default]", lines.replace("; ", "\n"));

        assertThatThrownBy(this::bucket).isInstanceOf(Failure.class).hasMessageContaining(words);
        assertThat(aws.requests).isEmpty();
    }

    @Test
    void aRefusedRoleIsNamed() {
        var settings =
                new S3Settings("", "", null, "", "OwnKey", new Secret("s"), "arn:aws:iam::1:role/forbidden", List.of());

        assertThatThrownBy(() -> new S3Storage("s3://bucket", settings, environment))
                .isInstanceOf(NeedsSecret.class)
                .hasMessageContaining("role/forbidden: the service answered AccessDenied");
    }

    /** The mock is no metadata service, so the attempt fails. */
    @Test
    void theMetadataServiceIsTriedOnceItIsTurnedOn() {
        environment.put("AWS_EC2_METADATA_DISABLED", "false");

        assertThatThrownBy(this::bucket).hasMessageContaining("cannot get keys from the metadata service");
    }

    @Test
    void theStoresCertificateNeedsItsAuthority() throws IOException {
        environment.putAll(Map.of("AWS_ACCESS_KEY_ID", "OwnKey", "AWS_SECRET_ACCESS_KEY", "s"));
        String bundle = environment.remove("AWS_CA_BUNDLE");
        assertThatThrownBy(() -> bucket().prefixes())
                .isInstanceOf(StorageUnreachable.class)
                .hasMessageContaining("AWS_CA_BUNDLE");

        Path config = Files.writeString(
                home.resolve("ch-backup.conf"),
                "{main: {ca_bundle: [/only/on/the/server, '%s']}, storage: {credentials: {bucket: bucket}}}"
                        .formatted(bundle));
        assertThat(new RepositoryConfig("", S3Settings.NONE, Secret.NONE, null, 0, config)
                        .open(environment)
                        .list(Job.unwatched()))
                .isEmpty();

        profiles("[default]", "ca_bundle = " + bundle);
        assertThat(bucket().prefixes()).isEmpty();

        environment.put("AWS_CA_BUNDLE", config.toString());
        assertThatThrownBy(this::bucket).hasMessageContaining("holds no certificate");
    }

    private void profiles(String... lines) throws IOException {
        Files.write(Files.createDirectories(home.resolve(".aws")).resolve("config"), List.of(lines));
    }

    private Storage bucket() {
        return new S3Storage("s3://bucket", S3Settings.NONE, environment);
    }
}
