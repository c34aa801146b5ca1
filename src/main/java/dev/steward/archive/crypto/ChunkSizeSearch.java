package dev.steward.archive.crypto;

import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.lang3.CharUtils;

/** Finds the chunk size with which a file was encrypted: the size at which the first chunk's tag fits. */
public final class ChunkSizeSearch {
    /** How many bytes from the beginning of a file are worth searching. */
    public static final int SEARCHED = (32 << 20) + Secretbox.OVERHEAD;

    private ChunkSizeSearch() {}

    /** The size in words: "1024", or "at least 1024" for a file of one chunk. Empty if no likely size fits, as under a wrong key. */
    public static Optional<String> find(Cipher cipher, byte[] stored) {
        if (stored.length <= Secretbox.OVERHEAD) {
            return Optional.empty();
        }
        byte[] plain = cipher.box().decipher(stored, stored.length);
        return likelySizes(plain)
                .filter(size ->
                        size > 0 && size <= plain.length && cipher.box().isAuthentic(stored, size + Secretbox.OVERHEAD))
                .mapToObj(size -> (size == plain.length ? "at least " : "") + size)
                .findFirst();
    }

    /** The whole file, round numbers, and the place where the decrypted text turns into noise. */
    private static IntStream likelySizes(byte[] plain) {
        int noise = IntStream.range(0, plain.length)
                .filter(at -> !CharUtils.isAsciiPrintable((char) plain[at]) && "\n\r\t".indexOf(plain[at]) < 0)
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
