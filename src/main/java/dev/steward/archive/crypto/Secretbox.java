package dev.steward.archive.crypto;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import org.bouncycastle.crypto.engines.XSalsa20Engine;
import org.bouncycastle.crypto.macs.Poly1305;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;

/** libsodium's secretbox, XSalsa20 with Poly1305, as ch-backup stores it: the nonce, the tag, then the ciphertext. */
final class Secretbox {
    private static final int KEY = 32;
    private static final int NONCE = 24;
    private static final int TAG = 16;
    static final int OVERHEAD = NONCE + TAG;

    private static final SecureRandom RANDOM = new SecureRandom();

    private final KeyParameter key;

    Secretbox(byte[] key) {
        this.key = new KeyParameter(key);
    }

    byte[] seal(byte[] plain, int length) {
        byte[] box = new byte[OVERHEAD + length];
        byte[] nonce = new byte[NONCE];
        RANDOM.nextBytes(nonce);
        System.arraycopy(nonce, 0, box, 0, NONCE);
        XSalsa20Engine stream = streamFor(box);
        Poly1305 mac = macFrom(stream);
        stream.processBytes(plain, 0, length, box, OVERHEAD);
        System.arraycopy(tagOf(mac, box, box.length), 0, box, NONCE, TAG);
        return box;
    }

    /** Whether the first {@code length} bytes are one whole box under this key. */
    boolean isAuthentic(byte[] box, int length) {
        return length >= OVERHEAD
                && MessageDigest.isEqual(
                        tagOf(macFrom(streamFor(box)), box, length), Arrays.copyOfRange(box, NONCE, OVERHEAD));
    }

    /** Does not check the tag. */
    byte[] decipher(byte[] box, int length) {
        byte[] copy = Arrays.copyOf(box, length);
        decipherInPlace(copy, length);
        return Arrays.copyOfRange(copy, OVERHEAD, length);
    }

    /** Puts the plain text where the ciphertext was. Does not check the tag. */
    void decipherInPlace(byte[] box, int length) {
        XSalsa20Engine stream = streamFor(box);
        stream.skip(KEY);
        stream.processBytes(box, OVERHEAD, length - OVERHEAD, box, OVERHEAD);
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
