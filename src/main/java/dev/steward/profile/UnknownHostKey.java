package dev.steward.profile;

import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;

/** First contact with an SSH server. It has been told nothing, and is told nothing until the user trusts its key. */
public final class UnknownHostKey extends Refusal {
    private final String address;
    private final String type;
    private final String fingerprint;
    private final transient Runnable trust;

    public UnknownHostKey(String address, String type, String fingerprint, Runnable trust) {
        super(
                "The SSH server " + address + " is not known yet. Its " + type + " key has the fingerprint "
                        + fingerprint + ".",
                Remedy.of(
                        "Compare it with what the server's administrator gives you, and accept that one.",
                        Action.TRUST_HOST_KEY));
        this.address = address;
        this.type = type;
        this.fingerprint = fingerprint;
        this.trust = trust;
    }

    public String address() {
        return address;
    }

    public String type() {
        return type;
    }

    /** As {@code ssh-keygen -l} prints it. */
    public String fingerprint() {
        return fingerprint;
    }

    /** Writes this very key down, for good. */
    public void trust() {
        trust.run();
    }
}
