package dev.steward.cli;

import dev.steward.archive.Repository;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SftpLogin;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.profile.Keychain;
import dev.steward.profile.KeychainSecrets;
import dev.steward.profile.LoginSecret;
import dev.steward.profile.SecretRefused;
import dev.steward.profile.UnknownHostKey;
import dev.steward.workbench.Connections;
import dev.steward.workbench.Destination;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Asks the user what a connection still needs: trust in a new SSH server, and missing secrets. */
record LoginQuestions(Options options, Output output, Job job) {

    /** Tries again after each answer. No question comes twice, so this ends. */
    <T> T answering(Destination start, Function<Destination, T> attempt) {
        if (!(start instanceof Destination.Remote first)) {
            return attempt.apply(start);
        }
        var asked = EnumSet.noneOf(LoginSecret.class);
        for (Destination.Remote remote = first; ; ) {
            try {
                return attempt.apply(remote);
            } catch (Failure failure) {
                LoginSecret wanted = Connections.secretWantedBy(failure).orElse(null);
                if (failure instanceof UnknownHostKey unknown) {
                    trust(unknown);
                } else if (failure instanceof Keychain.Shut && output.canAsk()) {
                    output.warn(failure.problem());
                    remote = remote.keeping(KeychainSecrets.NONE);
                } else if (wanted != null
                        && output.canAsk()
                        && wanted.isMissingFrom(remote.settings())
                        && asked.add(wanted)) {
                    if (wanted == LoginSecret.SSH_SECRET) {
                        output.tell(failure.problem());
                    }
                    remote = ask(wanted, remote);
                } else {
                    throw failure;
                }
            }
        }
    }

    /** Opens the repository, once the user has trusted its SSH server and typed the secret that the server needs. */
    Repository open(RepositoryConfig start, Map<String, String> environment) {
        boolean asked = false;
        for (RepositoryConfig config = start; ; ) {
            try {
                return config.open(environment, job);
            } catch (UnknownHostKey unknown) {
                trust(unknown);
            } catch (SecretRefused refused) {
                if (asked || !output.canAsk()) {
                    throw refused;
                }
                asked = true;
                output.tell(refused.problem());
                Path key = config.sftp().key();
                String question = key == null ? "Type the SSH password: " : "Type the passphrase of " + key + ": ";
                config = config.with(new SftpLogin(key, output.askSecret(question, job)));
            }
        }
    }

    Destination.Remote ask(LoginSecret secret, Destination.Remote remote) {
        return remote.with(secret, output.askSecret("Type the " + secret.purposeIn(remote.settings()) + ": ", job));
    }

    /** --yes confirms a plan. It never accepts a host key that nobody has checked. */
    private void trust(UnknownHostKey unknown) {
        List<String> expected = options.route.hostKeys;
        if (expected != null && !expected.contains(unknown.fingerprint())) {
            throw new Refusal(
                    "The SSH server " + unknown.address() + " shows the key " + unknown.fingerprint()
                            + ", not the one in --ssh-host-key.",
                    "The server may have keys of several types. Ask its administrator whether this key is one of them. With jump hosts, give the option once for each server.");
        }
        if (expected == null) {
            if (!output.canAsk()) {
                throw unknown;
            }
            if (!output.ask(unknown.problem() + "\nTrust it from now on? [y/N] ", job)
                    .matches("(?i)y|yes")) {
                throw new Refusal("You did not trust the SSH server, so Steward sent it no login.", "");
            }
        }
        unknown.trust();
    }
}
