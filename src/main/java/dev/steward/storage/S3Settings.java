package dev.steward.storage;

import dev.steward.profile.Secret;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a bucket. What is empty is taken from the {@code AWS_*} variables and the user's AWS profile.
 *
 * @param pathStyle null for wherever there is an endpoint
 * @param roleArn a role to assume with the credentials that are found; empty for none
 * @param caBundles files with certificates to trust besides those that Java trusts
 */
public record S3Settings(
        String endpoint,
        String region,
        @Nullable Boolean pathStyle,
        String profile,
        String accessKeyId,
        Secret secretKey,
        String roleArn,
        List<Path> caBundles) {
    public static final S3Settings NONE = new S3Settings("", "", null, "", "", Secret.NONE);

    public S3Settings(
            String endpoint,
            String region,
            @Nullable Boolean pathStyle,
            String profile,
            String accessKeyId,
            Secret secretKey) {
        this(endpoint, region, pathStyle, profile, accessKeyId, secretKey, "", List.of());
    }

    /** These settings, with the other settings filling in whatever is not given. The login comes wholly from one of the two. */
    public S3Settings orElse(S3Settings other) {
        S3Settings login = profile.isEmpty() && accessKeyId.isEmpty() ? other : this;
        return new S3Settings(
                endpoint.isEmpty() ? other.endpoint : endpoint,
                region.isEmpty() ? other.region : region,
                pathStyle == null ? other.pathStyle : pathStyle,
                login.profile,
                login.accessKeyId,
                login.secretKey,
                login.roleArn,
                caBundles.isEmpty() ? other.caBundles : caBundles);
    }
}
