package dev.steward.storage;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import dev.steward.profile.TypedPath;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProcessCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.profiles.Profile;
import software.amazon.awssdk.services.sso.SsoClient;
import software.amazon.awssdk.services.sso.auth.SsoCredentialsProvider;
import software.amazon.awssdk.services.sso.model.GetRoleCredentialsRequest;
import software.amazon.awssdk.services.ssooidc.SsoOidcClient;
import software.amazon.awssdk.services.ssooidc.SsoOidcTokenProvider;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.services.sts.auth.StsWebIdentityTokenFileCredentialsProvider;

/**
 * Chooses among the SDK's credential providers, which fetch and renew the keys. The SDK's own choice is not used: its clients for
 * roles and single sign-on would ignore the CA bundle, and it asks the instance metadata service for keys and for the region.
 */
record AwsLogin(AwsEnvironment aws) {
    private static final String METADATA_SWITCH = "AWS_EC2_METADATA_DISABLED";
    private static final String SESSION_NAME = "steward";

    /** Fetches the first keys at once, so that a login that does not work fails here. */
    AwsCredentialsProvider credentialsFor(S3Settings settings) {
        AwsCredentialsProvider found = find(settings);
        AwsCredentialsProvider provider =
                settings.roleArn().isEmpty() ? found : role(found, settings.roleArn(), SESSION_NAME, null);
        provider.resolveCredentials();
        return provider;
    }

    private AwsCredentialsProvider find(S3Settings settings) {
        if (!settings.accessKeyId().isEmpty()) {
            Optional<String> secret = Optional.of(settings.secretKey().reveal()).filter(not(String::isBlank));
            return keys(settings.accessKeyId(), secret, Optional.empty());
        }
        Optional<AwsCredentialsProvider> inVariables =
                settings.profile().isEmpty() ? keysInVariables().or(this::webIdentityInVariables) : Optional.empty();
        return inVariables
                .or(() -> profile(aws.profileName(), new HashSet<>()))
                // A profile that was named must not turn into the machine's role in silence.
                .or(() -> aws.profileName().equals("default") ? machineRole() : Optional.empty())
                .orElseThrow(() -> new NeedsSecret(
                        "There are no S3 keys: none were given, and the AWS profile " + aws.profileName()
                                + " has none that Steward can use.",
                        "Give the keys or another profile, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. To use the role of an EC2 instance, set "
                                + METADATA_SWITCH + "=false."));
    }

    private Optional<AwsCredentialsProvider> keysInVariables() {
        return aws.variable("AWS_ACCESS_KEY_ID")
                .map(id -> keys(id, aws.variable("AWS_SECRET_ACCESS_KEY"), aws.variable("AWS_SESSION_TOKEN")));
    }

    private Optional<AwsCredentialsProvider> webIdentityInVariables() {
        return aws.variable("AWS_ROLE_ARN")
                .flatMap(arn -> aws.variable("AWS_WEB_IDENTITY_TOKEN_FILE")
                        .map(file -> webIdentity(
                                arn, file, aws.variable("AWS_ROLE_SESSION_NAME").orElse(SESSION_NAME))));
    }

    private Optional<AwsCredentialsProvider> profile(String name, Set<String> visited) {
        if (!visited.add(name)) {
            throw new BadInput(
                    "The source_profile settings of the AWS profile " + name + " lead back to that profile.",
                    "Let the chain end at a profile that has keys or single sign-on.");
        }
        return aws.profiles()
                .profile(name)
                .flatMap(profile -> profile.property("role_arn").isPresent()
                        ? Optional.of(roleOf(profile, visited))
                        : ownCredentialsOf(profile));
    }

    private Optional<AwsCredentialsProvider> ownCredentialsOf(Profile profile) {
        if (profile.property("sso_session")
                .or(() -> profile.property("sso_start_url"))
                .isPresent()) {
            return Optional.of(singleSignOn(profile));
        }
        return profile.property("credential_process")
                .map(command -> process(profile.name(), command))
                .or(() -> profile.property("aws_access_key_id")
                        .map(id -> keys(
                                id,
                                Optional.of(required(profile, "aws_secret_access_key")),
                                profile.property("aws_session_token"))));
    }

    private AwsCredentialsProvider roleOf(Profile profile, Set<String> visited) {
        String arn = required(profile, "role_arn");
        String session = profile.property("role_session_name").orElse(SESSION_NAME);
        if (profile.property("web_identity_token_file").isPresent()) {
            return webIdentity(arn, required(profile, "web_identity_token_file"), session);
        }
        if (profile.property("mfa_serial").isPresent()) {
            throw new NeedsSecret(
                    "The AWS profile " + profile.name() + " needs an MFA code, which Steward cannot ask for.",
                    "Set the variables that aws configure export-credentials --format env prints for that profile.");
        }
        Optional<AwsCredentialsProvider> source =
                switch (profile.property("credential_source").orElse("")) {
                    case "" ->
                        required(profile, "source_profile").equals(profile.name())
                                ? ownCredentialsOf(profile)
                                : profile(required(profile, "source_profile"), visited);
                    case "Environment" -> keysInVariables();
                    case "Ec2InstanceMetadata", "EcsContainer" ->
                        Optional.of(machineRole()
                                .orElseThrow(() -> new NeedsSecret(
                                        "The AWS profile " + profile.name()
                                                + " takes its keys from a metadata service, which Steward asks only if you allow it.",
                                        "Set " + METADATA_SWITCH + "=false, or choose another profile.")));
                    default -> Optional.empty();
                };
        AwsCredentialsProvider keys = source.orElseThrow(() -> new NeedsSecret(
                "The AWS profile " + profile.name() + " has no keys with which to assume its role.",
                "Check its source_profile or credential_source."));
        return role(keys, arn, session, profile.property("external_id").orElse(null));
    }

    private AwsCredentialsProvider role(
            AwsCredentialsProvider source, String arn, String session, @Nullable String externalId) {
        return explained(
                "assume the role " + arn,
                "Check the role's ARN and trust policy, and the network.",
                StsAssumeRoleCredentialsProvider.builder()
                        .stsClient(sts(source))
                        .refreshRequest(request ->
                                request.roleArn(arn).roleSessionName(session).externalId(externalId))
                        .build());
    }

    private AwsCredentialsProvider webIdentity(String arn, String tokenFile, String session) {
        return explained(
                "assume the role " + arn + " with the token in " + tokenFile,
                "Check the token file, the role's trust policy, and the network.",
                StsWebIdentityTokenFileCredentialsProvider.builder()
                        .stsClient(sts(AnonymousCredentialsProvider.create()))
                        .roleArn(arn)
                        .roleSessionName(session)
                        .webIdentityTokenFile(TypedPath.of(tokenFile))
                        .build());
    }

    private StsClient sts(AwsCredentialsProvider credentials) {
        return aws.configure(StsClient.builder(), aws.region(), aws.endpoint("", "STS"), credentials)
                .build();
    }

    /** The AWS command line caches its token under the name of the session, or under the start URL if there is no session. */
    private AwsCredentialsProvider singleSignOn(Profile profile) {
        Optional<String> session = profile.property("sso_session");
        String region = required(
                session.flatMap(name -> aws.profiles().getSection("sso-session", name))
                        .orElse(profile),
                "sso_region");
        String account = required(profile, "sso_account_id");
        String role = required(profile, "sso_role_name");
        AwsCredentialsProvider anonymous = AnonymousCredentialsProvider.create();
        SsoOidcTokenProvider tokens = SsoOidcTokenProvider.builder()
                .sessionName(session.orElseGet(() -> required(profile, "sso_start_url")))
                .ssoOidcClient(aws.configure(SsoOidcClient.builder(), region, aws.endpoint("", "SSO_OIDC"), anonymous)
                        .build())
                .build();
        SsoCredentialsProvider.Builder provider = SsoCredentialsProvider.builder();
        return explained(
                "sign on with the AWS profile " + profile.name(),
                "Run aws sso login --profile " + profile.name() + ", and try again.",
                provider.ssoClient(aws.configure(SsoClient.builder(), region, aws.endpoint("", "SSO"), anonymous)
                                .build())
                        .refreshRequest(() -> GetRoleCredentialsRequest.builder()
                                .accountId(account)
                                .roleName(role)
                                .accessToken(tokens.resolveToken().token())
                                .build())
                        .build());
    }

    /** The setting is one line for a shell, which only the deprecated method takes. */
    @SuppressWarnings("deprecation")
    private static AwsCredentialsProvider process(String profile, String command) {
        return explained(
                "get keys from the credential_process of the AWS profile " + profile,
                "Run that command yourself to see what it prints.",
                ProcessCredentialsProvider.builder().command(command).build());
    }

    /** Empty unless the user has turned the metadata services on. */
    private Optional<AwsCredentialsProvider> machineRole() {
        if (!aws.variable(METADATA_SWITCH).orElse("").equalsIgnoreCase("false")) {
            return Optional.empty();
        }
        boolean inContainer = aws.variable("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI")
                .or(() -> aws.variable("AWS_CONTAINER_CREDENTIALS_FULL_URI"))
                .isPresent();
        return Optional.of(explained(
                "get keys from the metadata service",
                "Check that this machine runs in AWS and has a role, or give the keys.",
                inContainer
                        ? ContainerCredentialsProvider.builder().build()
                        : InstanceProfileCredentialsProvider.builder()
                                .endpoint(aws.variable("AWS_EC2_METADATA_SERVICE_ENDPOINT")
                                        .orElse(null))
                                .build()));
    }

    private static AwsCredentialsProvider keys(String id, Optional<String> secretKey, Optional<String> token) {
        String secret = secretKey.orElseThrow(() -> new NeedsSecret(
                "The secret key that goes with the S3 access key is missing.",
                "It is not in the keychain. Type it again, or set AWS_SECRET_ACCESS_KEY."));
        return StaticCredentialsProvider.create(
                token.<AwsCredentials>map(session -> AwsSessionCredentials.create(id, secret, session))
                        .orElseGet(() -> AwsBasicCredentials.create(id, secret)));
    }

    /** Keys are renewed in the middle of other work, so each provider words its own failure. The SDK's message is left out, because it can quote a token. */
    private static AwsCredentialsProvider explained(String attempt, String advice, AwsCredentialsProvider provider) {
        return () -> {
            try {
                return provider.resolveCredentials();
            } catch (RuntimeException error) {
                Failure ofSource = ExceptionUtils.throwableOfType(error, Failure.class);
                throw ofSource != null
                        ? ofSource
                        : new NeedsSecret("Steward cannot " + attempt + causeOf(error) + ".", advice);
            }
        };
    }

    private static String causeOf(RuntimeException error) {
        AwsServiceException refusal = ExceptionUtils.throwableOfType(error, AwsServiceException.class);
        if (refusal != null && refusal.awsErrorDetails() != null) {
            return ": the service answered "
                    + requireNonNullElse(refusal.awsErrorDetails().errorCode(), "HTTP " + refusal.statusCode());
        }
        return ExceptionUtils.indexOfType(error, SSLException.class) >= 0
                ? ": no TLS connection could be made to the service"
                : "";
    }

    private static String required(Profile profile, String property) {
        return profile.property(property)
                .orElseThrow(() -> new NeedsSecret(
                        "The AWS profile " + profile.name() + " has no " + property + ".",
                        "Add that setting to the profile, or choose another profile."));
    }
}
