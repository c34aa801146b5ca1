package dev.steward.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.failure.BadInput;
import dev.steward.profile.TypedPath;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.TrustManager;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.client.builder.SdkSyncClientBuilder;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;

/** The {@code AWS_*} variables and the files of profiles. Every client of the SDK is set up from them, so that the SDK looks nothing up itself. */
final class AwsEnvironment {
    private static final int ATTEMPTS = 3;

    private final S3Settings settings;
    private final Map<String, String> environment;
    private final ProfileFile profiles;

    AwsEnvironment(S3Settings settings, Map<String, String> environment) {
        this.settings = settings;
        this.environment = environment;
        profiles = readProfiles();
    }

    ProfileFile profiles() {
        return profiles;
    }

    String profileName() {
        return given(settings.profile(), "AWS_PROFILE").orElse("default");
    }

    String region() {
        return given(settings.region(), "AWS_REGION", "AWS_DEFAULT_REGION")
                .or(() -> inProfile("region"))
                .orElse("us-east-1");
    }

    /** The service is named as in its variable, such as {@code STS}. Empty for Amazon's own endpoint. */
    Optional<URI> endpoint(String own, String service) {
        return given(own, "AWS_ENDPOINT_URL_" + service, "AWS_ENDPOINT_URL")
                .or(() -> inProfile("endpoint_url"))
                .map(text -> endpointAt(text, service));
    }

    <B extends AwsClientBuilder<B, ?> & SdkSyncClientBuilder<B, ?>> B configure(
            B builder, String region, Optional<URI> endpoint, AwsCredentialsProvider credentials) {
        UrlConnectionHttpClient.Builder http = UrlConnectionHttpClient.builder()
                .connectionTimeout(Duration.ofSeconds(10))
                .socketTimeout(Duration.ofSeconds(60));
        List<Path> bundles = Stream.concat(
                        settings.caBundles().stream(),
                        variable("AWS_CA_BUNDLE").or(() -> inProfile("ca_bundle")).map(TypedPath::of).stream())
                .toList();
        if (!bundles.isEmpty()) {
            TrustManager[] trust = {CaBundles.trustingAlso(bundles)};
            http.tlsTrustManagersProvider(() -> trust);
        }
        endpoint.ifPresent(builder::endpointOverride);
        return builder.httpClientBuilder(http)
                .region(software.amazon.awssdk.regions.Region.of(region))
                .credentialsProvider(credentials)
                // The mode "auto" would ask the instance metadata service.
                .defaultsMode(DefaultsMode.LEGACY)
                // The standard strategy repeats only after throttling, a 5xx or a broken connection.
                .overrideConfiguration(
                        own -> own.defaultProfileFile(ProfileFile.aggregator().build())
                                .retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                        .maxAttempts(ATTEMPTS)
                                        .build()));
    }

    Optional<String> variable(String name) {
        return given("", name);
    }

    private Optional<String> inProfile(String property) {
        return profiles.profile(profileName()).flatMap(found -> found.property(property));
    }

    private ProfileFile readProfiles() {
        Path folder = Path.of(variable("HOME").orElse(System.getProperty("user.home")), ".aws");
        ProfileFile.Aggregator all = ProfileFile.aggregator();
        add(all, "AWS_SHARED_CREDENTIALS_FILE", folder.resolve("credentials"), ProfileFile.Type.CREDENTIALS);
        add(all, "AWS_CONFIG_FILE", folder.resolve("config"), ProfileFile.Type.CONFIGURATION);
        return all.build();
    }

    private void add(ProfileFile.Aggregator all, String variable, Path usual, ProfileFile.Type type) {
        Path file = variable(variable).map(Path::of).orElse(usual);
        if (Files.isRegularFile(file)) {
            try {
                var text =
                        new ByteArrayInputStream(TextFile.read(file, 4_000_000).getBytes(UTF_8));
                all.addFile(ProfileFile.builder().content(text).type(type).build());
            } catch (IllegalArgumentException e) {
                throw new BadInput(
                        file + " is not a valid file of AWS profiles.", "Correct the file, or move it away.");
            }
        }
    }

    private static URI endpointAt(String text, String service) {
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
        throw new BadInput(
                "The " + service + " endpoint is not a plain URL.", "Write it like https://storage.example.com:9000.");
    }

    private Optional<String> given(String own, String... variables) {
        return Stream.concat(Stream.of(own), Stream.of(variables).map(name -> environment.getOrDefault(name, "")))
                .filter(value -> !value.isBlank())
                .findFirst();
    }
}
