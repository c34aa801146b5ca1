package dev.steward.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.failure.BadInput;
import dev.steward.profile.Secret;
import dev.steward.storage.Content;
import dev.steward.storage.Digests;
import dev.steward.text.Amounts;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;

/** ch-backup's encryption: an object is cut into chunks, and each is sealed on its own. The format records neither key nor chunk size. */
public final class Cipher {
    public static final int USUAL_CHUNK = 8 << 20;
    static final int LARGEST_CHUNK = 256 << 20;

    private final Secret key;
    private final Secretbox box;
    private final int chunkSize;

    /** A chunk that does not authenticate. */
    static final class Forged extends IOException {
        final long index;

        Forged(long index) {
            this.index = index;
        }
    }

    public Cipher(Secret key, long chunkSize) {
        byte[] bytes = key.reveal().getBytes(UTF_8);
        if (bytes.length != Secretbox.KEY) {
            throw new BadInput(
                    "The encryption key has " + Amounts.count(bytes.length, "byte") + ", and must have 32.",
                    "It is used as it is written: it is neither hex nor Base64, and no passphrase.");
        }
        if (chunkSize < 1 || chunkSize > LARGEST_CHUNK) {
            throw new BadInput(
                    "The chunk size must be from 1 to " + LARGEST_CHUNK + " bytes.",
                    "ch-backup's default is " + USUAL_CHUNK + ".");
        }
        this.key = key;
        this.box = new Secretbox(bytes);
        this.chunkSize = (int) chunkSize;
    }

    /** 192 random bits, in characters that ch-backup's YAML takes as they are. */
    public static Secret newKey() {
        byte[] random = new byte[24];
        new SecureRandom().nextBytes(random);
        String key = Base64.getUrlEncoder().encodeToString(random);
        return Character.isLetter(key.charAt(0)) ? new Secret(key) : newKey();
    }

    /** Tells keys apart, and gives no more of one away than a ciphertext does. */
    String keyId() {
        return Digests.sha256Of(("steward key id " + key.reveal()).getBytes(UTF_8))
                .substring(0, 8);
    }

    int chunkSize() {
        return chunkSize;
    }

    Cipher withChunkSize(long other) {
        return new Cipher(key, other);
    }

    Secretbox box() {
        return box;
    }

    long storedSize(long plain) {
        return plain + Secretbox.OVERHEAD * ((plain + chunkSize - 1) / chunkSize);
    }

    Content encrypting(Content plain) {
        return out -> {
            var chunks = new Sealing(out);
            plain.writeTo(chunks);
            chunks.seal();
        };
    }

    /** Hands out no byte of a chunk before all of it has authenticated. */
    InputStream decrypting(InputStream stored) {
        return new InputStream() {
            private ByteArrayInputStream chunk = new ByteArrayInputStream(new byte[0]);
            private long index;

            @Override
            public int read() throws IOException {
                return hasMore() ? chunk.read() : -1;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return length == 0 ? 0 : hasMore() ? chunk.read(into, offset, length) : -1;
            }

            private boolean hasMore() throws IOException {
                while (chunk.available() == 0) {
                    byte[] next = stored.readNBytes(chunkSize + Secretbox.OVERHEAD);
                    if (next.length == 0) {
                        return false;
                    }
                    if (!box.isAuthentic(next, next.length)) {
                        throw new Forged(index);
                    }
                    chunk = new ByteArrayInputStream(box.decipher(next, next.length));
                    index++;
                }
                return true;
            }
        };
    }

    private final class Sealing extends OutputStream {
        private final OutputStream out;
        private byte[] chunk = new byte[0];
        private int filled;

        Sealing(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int done = 0; done < length; ) {
                int taken = Math.min(length - done, chunkSize - filled);
                if (filled + taken > chunk.length) {
                    chunk = Arrays.copyOf(chunk, Math.min(chunkSize, 2 * (filled + taken)));
                }
                System.arraycopy(bytes, offset + done, chunk, filled, taken);
                filled += taken;
                done += taken;
                if (filled == chunkSize) {
                    seal();
                }
            }
        }

        void seal() throws IOException {
            if (filled > 0) {
                out.write(box.seal(chunk, filled));
                filled = 0;
            }
        }
    }
}
