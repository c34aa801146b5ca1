package dev.steward.storage;

import static java.util.Objects.requireNonNullElse;

import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import java.security.GeneralSecurityException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Turns an error of the S3 SDK into a failure that the user can act on. */
final class S3Errors {
    private S3Errors() {}

    /** The attempt is a verb that fits "Cannot … s3://bucket/key". */
    static Failure translate(SdkException error, String attempt, String location) {
        String cannot = "Cannot " + attempt + " " + location + ": ";
        if (!(error instanceof S3Exception refusal)) {
            Throwable root = org.apache.commons.lang3.exception.ExceptionUtils.getRootCause(error);
            return root instanceof javax.net.ssl.SSLException || root instanceof GeneralSecurityException
                    ? new StorageUnreachable(
                            cannot + "no TLS connection could be made.",
                            "Check http or https in the endpoint. If your own CA signed the store's certificate, set AWS_CA_BUNDLE to the CA's file.",
                            String.valueOf(root))
                    : new StorageUnreachable(
                            cannot + "the store does not answer as S3 does.",
                            "Check the endpoint and the network.",
                            String.valueOf(root));
        }
        String code = refusal.awsErrorDetails() == null
                ? ""
                : requireNonNullElse(refusal.awsErrorDetails().errorCode(), "");
        String detail = ("HTTP " + refusal.statusCode() + " " + code).strip();
        return switch (code) {
            case "NoSuchBucket" ->
                new Failure(
                        cannot + "there is no such bucket.",
                        "Check its name and the endpoint. Steward creates no bucket.",
                        detail);
            case "InvalidAccessKeyId" ->
                new NeedsSecret(cannot + "the store does not know this access key.", "Check the key and the endpoint.");
            case "SignatureDoesNotMatch" ->
                new NeedsSecret(
                        cannot + "the secret key is wrong.", "Check the secret that goes with this access key.");
            case "ExpiredToken", "InvalidToken" ->
                new NeedsSecret(cannot + "the session token has expired or is wrong.", "Log in again.");
            case "RequestTimeTooSkewed" ->
                new Failure(cannot + "this machine's clock is too far from the store's.", "Set the clock.", detail);
            case "PermanentRedirect", "AuthorizationHeaderMalformed", "IllegalLocationConstraintException" ->
                new Failure(cannot + "the bucket is in another region.", "Name its region.", detail);
            default -> byStatus(refusal.statusCode(), code, cannot, detail);
        };
    }

    private static Failure byStatus(int status, String code, String cannot, String detail) {
        if (status == 507 || code.matches(".*(StorageFull|Quota).*")) {
            return new Failure(cannot + "the store is full.", "Free some space, or raise the quota.", detail);
        }
        if (status == 403) {
            return new Failure(
                    cannot + "access is denied.",
                    "Reading takes s3:ListBucket and s3:GetObject; writing also s3:PutObject, s3:DeleteObject and s3:AbortMultipartUpload.",
                    detail);
        }
        return new Failure(
                cannot + "the store refused the request.",
                status >= 500 ? "Try again later." : "Check the endpoint, the region and the path style.",
                detail);
    }
}
