package dev.steward.ssh;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.profile.KeyRefused;
import dev.steward.profile.LoginSecret;
import dev.steward.profile.Secret;
import dev.steward.profile.SecretRefused;
import dev.steward.profile.SshSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.sshd.client.ClientBuilder;
import org.apache.sshd.client.auth.UserAuthFactory;
import org.apache.sshd.client.auth.keyboard.UserAuthKeyboardInteractiveFactory;
import org.apache.sshd.client.auth.password.UserAuthPasswordFactory;
import org.apache.sshd.client.auth.pubkey.PublicKeyIdentity;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKey;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.client.future.AuthFuture;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.signature.Signature;
import org.apache.sshd.common.signature.SignatureFactoriesManager;

/** The password and the keys of one attempt to log in, and the words for their refusal. */
final class LoginAttempt {
    private final SshSettings server;
    private final Secret password;
    private final UserKeys keys;
    private final Agent agent;
    private final List<UserKeys.Identity> offered;
    private final List<NamedFactory<Signature>> algorithms;

    LoginAttempt(SshSettings server, HostConfig config, Secret password, UserKeys keys, Agent agent, Job job) {
        this.server = server;
        this.password = password;
        this.keys = keys;
        this.agent = agent;
        offered = keys.toOffer(agent, job);
        algorithms = config.allowed(
                ClientBuilder.setUpDefaultSignatureFactories(true),
                "PubkeyAcceptedAlgorithms",
                "PubkeyAcceptedKeyTypes");
    }

    /** A password goes first, because a full agent would use up the attempts that a server allows. */
    List<UserAuthFactory> methods() {
        return password.isEmpty()
                ? List.of(keyMethod())
                : List.of(UserAuthKeyboardInteractiveFactory.INSTANCE, UserAuthPasswordFactory.INSTANCE, keyMethod());
    }

    /** The session must have been made with {@link #methods}. */
    AuthFuture presentTo(ClientSession session) throws IOException {
        if (!password.isEmpty()) {
            session.addPasswordIdentity(password.reveal());
        }
        return session.auth();
    }

    /** Empty if the login failed for another reason than these credentials. */
    Optional<Failure> refusalIn(Exception error, boolean isJumpHost) {
        KeyRefused byAgent = ExceptionUtils.throwableOfType(error, KeyRefused.class);
        if (byAgent != null) {
            return Optional.of(byAgent);
        }
        boolean exhausted = error instanceof SshException refusal
                && refusal.getDisconnectCode() == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE;
        boolean tooManyAttempts =
                SshLogin.rootMessageOf(error).toLowerCase(Locale.ROOT).contains("too many authentication failures");
        return exhausted || tooManyAttempts ? Optional.of(refusal(isJumpHost, tooManyAttempts)) : Optional.empty();
    }

    private Failure refusal(boolean isJumpHost, boolean tooManyAttempts) {
        String refused = (isJumpHost ? "The jump host " : "The SSH server ") + server.address() + " refused ";
        if (server.key() != null) {
            String fingerprint =
                    KeyUtils.getFingerPrint(offered.get(offered.size() - 1).shown());
            return new KeyRefused(
                    refused + "the key " + server.key() + " (" + fingerprint + ") for user " + server.user() + ".",
                    "Check the user name, and that the public key is in that user's authorized_keys.");
        }
        List<String> sources =
                offered.stream().map(UserKeys.Identity::source).distinct().toList();
        String problem = refused
                + (!password.isEmpty()
                        ? "the password of user "
                        : sources.isEmpty()
                                ? "a login with neither key nor password for user "
                                : "the keys in " + String.join(" and ", sources) + " for user ")
                + server.user() + "." + agent.remark()
                + (tooManyAttempts ? " The server allows too few attempts to try every key." : "");
        String variable = LoginSecret.SSH_SECRET.variable();
        Optional<Path> locked = keys.lockedKey(offered);
        if (locked.isPresent()) {
            // Its passphrase is not asked for here, because a mistyped one would be sent as the password.
            problem += " The key " + locked.orElseThrow()
                    + " is locked. To use it, add it to your agent with ssh-add, or choose it as the connection's key.";
        }
        String choose = tooManyAttempts ? "Choose the key with IdentityFile and IdentitiesOnly in ~/.ssh/config. " : "";
        return isJumpHost
                ? new KeyRefused(
                        problem,
                        choose
                                + "A jump host gets no password. Add its key to your agent, or name the key with IdentityFile.")
                : new SecretRefused(
                        LoginSecret.SSH_SECRET,
                        problem,
                        choose
                                + "Give a private key or the SSH password, or add a key to your agent. You can type the password in, or set "
                                + variable + ".");
    }

    private UserAuthPublicKeyFactory keyMethod() {
        return new UserAuthPublicKeyFactory() {
            @Override
            public UserAuthPublicKey createUserAuth(ClientSession session) {
                return new UserAuthPublicKey(algorithms) {
                    @Override
                    protected Iterator<PublicKeyIdentity> createPublicKeyIterator(
                            ClientSession current, SignatureFactoriesManager signatures) {
                        return List.<PublicKeyIdentity>copyOf(offered).iterator();
                    }
                };
            }
        };
    }
}
