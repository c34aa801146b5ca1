package dev.steward.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.steward.failure.BadInput;
import dev.steward.failure.NeedsSecret;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Builds the SDK's client from what the user gave. It never asks a metadata service: Steward runs on workstations. */
final class S3Clients {
    private static final int ATTEMPTS = 3;

    private final S3Settings settings;
    private final Map<String, String> environment;

    S3Clients(S3Settings settings, Map<String, String> environment) {
        this.settings = settings;
        this.environment = environment;
    }

    S3Client build() {
        ProfileFile profiles = profiles();
        String profile = given(settings.profile(), "AWS_PROFILE").orElse("default");
        Function<String, Optional<String>> inProfile =
                name -> profiles.profile(profile).flatMap(found -> found.property(name));
        Optional<URI> endpoint = given(settings.endpoint(), "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
                .or(() -> inProfile.apply("endpoint_url"))
                .map(S3Clients::endpointAt);
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(Duration.ofSeconds(10))
                        .socketTimeout(Duration.ofSeconds(60)))
                .region(software.amazon.awssdk.regions.Region.of(
                        given(settings.region(), "AWS_REGION", "AWS_DEFAULT_REGION")
                                .or(() -> inProfile.apply("region"))
                                .orElse("us-east-1")))
                .credentialsProvider(credentials(profiles, profile))
                .forcePathStyle(requireNonNullElse(settings.pathStyle(), endpoint.isPresent()))
                // Many stores other than Amazon's reject the checksums that the SDK adds by default.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                // The standard strategy repeats only after throttling, a 5xx or a broken connection.
                .overrideConfiguration(
                        own -> own.defaultProfileFile(ProfileFile.aggregator().build())
                                .retryStrategy(
                                        software.amazon.awssdk.awscore.retry.AwsRetryStrategy.standardRetryStrategy()
                                                .toBuilder()
                                                .maxAttempts(ATTEMPTS)
                                                .build()));
        endpoint.ifPresent(builder::endpointOverride);
        return builder.build();
    }

    private AwsCredentialsProvider credentials(ProfileFile profiles, String profile) {
        if (!settings.accessKeyId().isEmpty()) {
            return keys(settings.accessKeyId(), given(settings.secretKey().reveal()), Optional.empty());
        }
        Optional<String> keyId =
                given("", "AWS_ACCESS_KEY_ID").filter(any -> settings.profile().isEmpty());
        if (keyId.isPresent()) {
            return keys(keyId.orElseThrow(), given("", "AWS_SECRET_ACCESS_KEY"), given("", "AWS_SESSION_TOKEN"));
        }
        AwsCredentialsProvider provider = ProfileCredentialsProvider.builder()
                .profileFile(profiles)
                .profileName(profile)
                .build();
        try {
            provider.resolveCredentials();
            return provider;
        } catch (SdkException | IllegalStateException | IllegalArgumentException | NullPointerException unusable) {
            throw new NeedsSecret(
                    "There are no S3 keys: none were given, and the AWS profile " + profile
                            + " has none that Steward can use.",
                    "Give the keys, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. For single sign-on or a role, aws configure export-credentials prints them.");
        }
    }

    private static AwsCredentialsProvider keys(String id, Optional<String> secretKey, Optional<String> token) {
        String secret = secretKey.orElseThrow(() -> new NeedsSecret(
                "The secret key that goes with the S3 access key is missing.",
                "It is not in the keychain. Type it again, or set AWS_SECRET_ACCESS_KEY."));
        return StaticCredentialsProvider.create(
                token.<AwsCredentials>map(session -> AwsSessionCredentials.create(id, secret, session))
                        .orElseGet(() -> AwsBasicCredentials.create(id, secret)));
    }

    private ProfileFile profiles() {
        Path folder = Path.of(given("", "HOME").orElse(System.getProperty("user.home")), ".aws");
        ProfileFile.Aggregator all = ProfileFile.aggregator();
        add(
                all,
                given("", "AWS_SHARED_CREDENTIALS_FILE").map(Path::of).orElse(folder.resolve("credentials")),
                ProfileFile.Type.CREDENTIALS);
        add(
                all,
                given("", "AWS_CONFIG_FILE").map(Path::of).orElse(folder.resolve("config")),
                ProfileFile.Type.CONFIGURATION);
        return all.build();
    }

    private static void add(ProfileFile.Aggregator all, Path file, ProfileFile.Type type) {
        if (Files.isRegularFile(file)) {
            try {
                all.addFile(ProfileFile.builder()
                        .content(new ByteArrayInputStream(
                                TextFile.read(file, 4_000_000).getBytes(UTF_8)))
                        .type(type)
                        .build());
            } catch (IllegalArgumentException e) {
                throw new BadInput(
                        file + " is not a valid file of AWS profiles.", "Correct the file, or move it away.");
            }
        }
    }

    private static URI endpointAt(String text) {
        try {
            var uri = new URI(text.strip());
            if (uri.getHost() != null
                    && uri.getUserInfo() == null
                    && List.of("http", "https").contains(String.valueOf(uri.getScheme()))) {
                return uri;
            }
        } catch (URISyntaxException e) {
            // Reported below. This exception's message would repeat the text, which may hold a key.
        }
        throw new BadInput("The S3 endpoint is not a plain URL.", "Write it like https://storage.example.com:9000.");
    }

    private Optional<String> given(String own, String... variables) {
        return Stream.concat(Stream.of(own), Stream.of(variables).map(name -> environment.getOrDefault(name, "")))
                .filter(value -> !value.isBlank())
                .findFirst();
    }
}
