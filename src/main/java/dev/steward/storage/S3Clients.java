package dev.steward.storage;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.services.s3.S3Client;

/** Builds the SDK's client from what the user gave. */
final class S3Clients {
    private S3Clients() {}

    static S3Client build(S3Settings settings, Map<String, String> environment) {
        var aws = new AwsEnvironment(settings, environment);
        Optional<URI> endpoint = aws.endpoint(settings.endpoint(), "S3");
        return aws.configure(S3Client.builder(), aws.region(), endpoint, new AwsLogin(aws).credentialsFor(settings))
                .forcePathStyle(requireNonNullElse(settings.pathStyle(), endpoint.isPresent()))
                // Many stores other than Amazon's reject the checksums that the SDK adds by default.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .build();
    }
}
