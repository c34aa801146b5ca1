package dev.steward.archive;

import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import dev.steward.failure.Remedy;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Tells why an object's first chunk does not authenticate. The right key deciphers the beginning whatever the chunk size,
 * and the right size is the one at which the tag fits.
 */
final class CipherFault {
    /** How much of an object is searched for the end of its first chunk. */
    static final int SEARCHED = (32 << 20) + Secretbox.OVERHEAD;

    private CipherFault() {}

    /** Empty unless the tag fits at another size. */
    static Optional<Failure> ofChunkSize(String backup, Cipher cipher, byte[] stored) {
        if (stored.length <= Secretbox.OVERHEAD) {
            return Optional.empty();
        }
        byte[] plain = cipher.box().decipher(stored, stored.length);
        OptionalInt size = likelySizes(plain)
                .filter(candidate -> candidate > 0
                        && candidate <= plain.length
                        && cipher.box().isAuthentic(stored, candidate + Secretbox.OVERHEAD))
                .findFirst();
        if (size.isPresent()) {
            String found =
                    size.getAsInt() == plain.length ? "at least " + size.getAsInt() : String.valueOf(size.getAsInt());
            return Optional.of(new NeedsSecret(
                    "The key is right, but backup " + backup + " was encrypted in chunks of " + found + " bytes, not "
                            + cipher.chunkSize() + ".",
                    Remedy.of("Give the encryption.chunk_size of the ch-backup that wrote it.", Action.CHUNK_SIZE)));
        }
        return Optional.empty();
    }

    /** False where there is too little to tell by. */
    static boolean isOtherKey(Cipher cipher, ContentType form, byte[] stored) {
        int needed = Secretbox.OVERHEAD + (form == ContentType.TAR ? ContentType.TELLING_BYTES : 24);
        return stored.length >= needed && !form.begins(cipher.box().decipher(stored, needed));
    }

    /** Round numbers, the whole object, and where deciphered text turns into noise. */
    private static IntStream likelySizes(byte[] plain) {
        int noise = IntStream.range(0, plain.length)
                .filter(at -> !ContentType.isText(plain[at]))
                .findFirst()
                .orElse(plain.length);
        IntStream round = IntStream.concat(
                        IntStream.iterate(1, unit -> unit <= 1 << 24, unit -> unit * 2),
                        IntStream.iterate(10, unit -> unit <= 10_000_000, unit -> unit * 10))
                .flatMap(unit -> IntStream.of(unit, 3 * unit, 5 * unit));
        return IntStream.concat(
                        IntStream.concat(IntStream.of(plain.length), round), IntStream.rangeClosed(noise - 32, noise))
                .distinct();
    }
}
