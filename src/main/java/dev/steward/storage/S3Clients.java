package dev.steward.storage;

import static java.util.Objects.requireNonNullElse;

import dev.steward.job.Parallel;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Builds the SDK's client from what the user gave. */
final class S3Clients {
    private S3Clients() {}

    /** It checks the settings and the login at once. The rest is slow, so the caller may connect to its server meanwhile. */
    static CompletableFuture<S3Client> start(S3Settings settings, Map<String, String> environment) {
        var aws = new AwsEnvironment(settings, environment);
        Optional<URI> endpoint = aws.endpoint(settings.endpoint(), "S3");
        S3ClientBuilder builder = aws.configure(
                        S3Client.builder(), aws.region(), endpoint, new AwsLogin(aws).credentialsFor(settings))
                .forcePathStyle(requireNonNullElse(settings.pathStyle(), endpoint.isPresent()))
                // Many stores other than Amazon's reject the checksums that the SDK adds by default.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
        return CompletableFuture.supplyAsync(builder::build, Parallel::onOwnThread);
    }
}
