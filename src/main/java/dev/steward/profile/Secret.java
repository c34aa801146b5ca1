package dev.steward.profile;

import java.security.SecureRandom;
import java.util.HexFormat;

/** A password or key. Its {@code toString} hides it, so it cannot end up in a message by accident. */
public record Secret(String reveal) {
    public static final Secret NONE = new Secret("");

    public static Secret random() {
        byte[] bytes = new byte[24];
        new SecureRandom().nextBytes(bytes);
        return new Secret(HexFormat.of().formatHex(bytes));
    }

    public boolean isEmpty() {
        return reveal.isEmpty();
    }

    @Override
    public String toString() {
        return "(hidden)";
    }
}
