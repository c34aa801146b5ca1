package dev.steward.profile;

import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;

/** The first contact with an SSH server. Steward sends it no credentials until the user trusts its key. */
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
                        "Ask the server's administrator for the fingerprint. Trust the key only if the two match.",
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

    /** Adds exactly this key to Steward's known hosts. */
    public void trust() {
        trust.run();
    }
}
