package dev.steward.archive.crypto;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.bouncycastle.crypto.engines.XSalsa20Engine;
import org.bouncycastle.crypto.macs.Poly1305;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;

/** libsodium's secretbox, XSalsa20 with Poly1305, as ch-backup stores it: the nonce, the tag, then the ciphertext. Bouncy Castle does the work until libsodium is worth loading, and where it cannot be loaded. */
final class Secretbox {
    private static final int KEY = 32;
    private static final int NONCE = 24;
    private static final int TAG = 16;
    static final int OVERHEAD = NONCE + TAG;

    private static final SecureRandom RANDOM = new SecureRandom();

    /** Loading libsodium takes about as long as encrypting this many bytes without it. */
    private static final int WORTH_LOADING = 1 << 20;

    private static volatile boolean hasTriedLoading;

    private final KeyParameter key;

    /** Loaded on first use. */
    private static final class Loaded {
        static final Optional<Sodium> SODIUM = Sodium.load();
    }

    Secretbox(byte[] key) {
        this.key = new KeyParameter(key);
    }

    byte[] seal(byte[] plain, int length) {
        byte[] nonce = new byte[NONCE];
        RANDOM.nextBytes(nonce);
        return seal(plain, length, nonce, sodiumFor(length));
    }

    byte[] seal(byte[] plain, int length, byte[] nonce, Optional<Sodium> sodium) {
        byte[] box = Arrays.copyOf(nonce, OVERHEAD + length);
        if (sodium.isEmpty()
                || sodium.orElseThrow().crypto_secretbox_easy(afterNonce(box), plain, length, nonce, key.getKey())
                        != 0) {
            XSalsa20Engine stream = streamFor(box);
            Poly1305 mac = macFrom(stream);
            stream.processBytes(plain, 0, length, box, OVERHEAD);
            System.arraycopy(tagOf(mac, box, box.length), 0, box, NONCE, TAG);
        }
        return box;
    }

    /** Writes the plain text to the beginning of an array. False if the first {@code length} bytes are not one whole box under this key. */
    boolean open(byte[] box, int length, byte[] plain) {
        // libsodium cannot see where an array ends.
        Objects.checkFromIndexSize(0, length, Math.min(box.length, plain.length + OVERHEAD));
        if (length < OVERHEAD) {
            return false;
        }
        Optional<Sodium> sodium = sodiumFor(length);
        if (sodium.isPresent()) {
            return sodium.orElseThrow()
                            .crypto_secretbox_open_easy(
                                    plain, afterNonce(box), length - NONCE, Arrays.copyOf(box, NONCE), key.getKey())
                    == 0;
        }
        if (!isAuthentic(box, length)) {
            return false;
        }
        decipher(box, length, plain);
        return true;
    }

    /** Whether the first {@code length} bytes are one whole box under this key. */
    boolean isAuthentic(byte[] box, int length) {
        return length >= OVERHEAD
                && MessageDigest.isEqual(
                        tagOf(macFrom(streamFor(box)), box, length), Arrays.copyOfRange(box, NONCE, OVERHEAD));
    }

    /** Does not check the tag. */
    byte[] decipher(byte[] box, int length) {
        byte[] plain = new byte[length - OVERHEAD];
        decipher(box, length, plain);
        return plain;
    }

    private void decipher(byte[] box, int length, byte[] plain) {
        XSalsa20Engine stream = streamFor(box);
        stream.skip(KEY);
        stream.processBytes(box, OVERHEAD, length - OVERHEAD, plain, 0);
    }

    private static Optional<Sodium> sodiumFor(int length) {
        if (length >= WORTH_LOADING) {
            hasTriedLoading = true;
        }
        return hasTriedLoading ? Loaded.SODIUM : Optional.empty();
    }

    private static ByteBuffer afterNonce(byte[] box) {
        return ByteBuffer.wrap(box).position(NONCE);
    }

    private XSalsa20Engine streamFor(byte[] box) {
        var stream = new XSalsa20Engine();
        stream.init(true, new ParametersWithIV(key, box, 0, NONCE));
        return stream;
    }

    /** The first bytes of the key stream are the tag's key. */
    private static Poly1305 macFrom(XSalsa20Engine stream) {
        byte[] macKey = new byte[KEY];
        stream.processBytes(macKey, 0, KEY, macKey, 0);
        var mac = new Poly1305();
        mac.init(new KeyParameter(macKey));
        return mac;
    }

    private static byte[] tagOf(Poly1305 mac, byte[] box, int length) {
        byte[] tag = new byte[TAG];
        mac.update(box, OVERHEAD, length - OVERHEAD);
        mac.doFinal(tag, 0);
        return tag;
    }
}
