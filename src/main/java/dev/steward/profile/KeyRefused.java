package dev.steward.profile;

import dev.steward.failure.Failure;

/** An SSH server does not accept the user's key. Trying again would not help, and may get the address banned. */
public final class KeyRefused extends Failure {
    public KeyRefused(String problem, String remedy) {
        super(problem, remedy);
    }
}
