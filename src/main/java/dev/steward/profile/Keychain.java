package dev.steward.profile;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import java.util.Optional;

/** Where the system keeps this user's secrets. Any call may wait for the user to unlock it, and fails with a {@link Shut}. */
public interface Keychain {
    /** There is no keychain, it is locked, or it failed. */
    final class Shut extends Failure {
        public Shut(String problem, String remedy, String detail) {
            super(problem, remedy, detail);
        }

        public static Shut locked(String detail) {
            return new Shut(
                    "The keychain is locked.", "Unlock the keychain and try again, or type the secret in.", detail);
        }

        public static Shut failed(String detail) {
            return new Shut("The keychain reported an error.", "Try again, or type the secret in.", detail);
        }

        public static Shut absent(String why) {
            return new Shut(
                    "There is no keychain: " + why + ".",
                    "Steward saves secrets only in a keychain. Type each secret when it is needed, or give it in an environment variable.",
                    "");
        }
    }

    /** Fails if there is no keychain. A locked keychain passes, and the user is not asked to unlock it. */
    void requirePresent(Job job);

    Optional<Secret> read(String id, Job job);

    /** The label is what the system's own tools show for it. */
    void write(String id, String label, Secret secret, Job job);

    /** Does nothing if there is no such secret. */
    void delete(String id, Job job);
}
