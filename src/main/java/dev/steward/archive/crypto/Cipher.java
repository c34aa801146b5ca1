package dev.steward.archive.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.archive.BackupKey;
import dev.steward.storage.Content;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Optional;

/** Encrypts a file in chunks, each with its own nonce and tag. The file records neither the key nor the chunk size. */
public final class Cipher {

    private final Secretbox box;
    private final int chunkSize;

    /** A chunk does not authenticate: it is damaged, or the key or the chunk size is wrong. */
    public static final class BadChunk extends IOException {
        private final long index;

        BadChunk(long index) {
            this.index = index;
        }

        public long index() {
            return index;
        }
    }

    public Cipher(BackupKey key) {
        this(new Secretbox(key.secret().reveal().getBytes(UTF_8)), (int) key.chunkSize());
    }

    private Cipher(Secretbox box, int chunkSize) {
        this.box = box;
        this.chunkSize = chunkSize;
    }

    public int chunkSize() {
        return chunkSize;
    }

    public Cipher withChunkSize(int other) {
        return new Cipher(box, other);
    }

    /** Decrypts the first bytes of a file without checking them, which works for any chunk size. Empty if the file is too short. */
    public Optional<byte[]> peek(byte[] stored, int length) {
        int needed = Secretbox.OVERHEAD + length;
        return stored.length < needed ? Optional.empty() : Optional.of(box.decipher(stored, needed));
    }

    Secretbox box() {
        return box;
    }

    public long storedSize(long plain) {
        return plain + Secretbox.OVERHEAD * ((plain + chunkSize - 1) / chunkSize);
    }

    public Content encrypting(Content plain) {
        return out -> {
            var chunks = new ChunkWriter(out);
            plain.writeTo(chunks);
            chunks.seal();
        };
    }

    /** Returns no byte of a chunk before the whole chunk has been authenticated. */
    public InputStream decrypting(InputStream stored) {
        return new InputStream() {
            private byte[] buffer = new byte[0];
            private ByteArrayInputStream chunk = new ByteArrayInputStream(buffer);
            private long index;

            @Override
            public int read() throws IOException {
                return hasMore() ? chunk.read() : -1;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return length == 0 ? 0 : hasMore() ? chunk.read(into, offset, length) : -1;
            }

            @Override
            public void close() throws IOException {
                stored.close();
            }

            private boolean hasMore() throws IOException {
                while (chunk.available() == 0) {
                    // The first chunk gives the buffer its size, so that a small file takes little memory.
                    if (index == 0) {
                        buffer = stored.readNBytes(chunkSize + Secretbox.OVERHEAD);
                    }
                    int length = index == 0 ? buffer.length : stored.readNBytes(buffer, 0, buffer.length);
                    if (length == 0) {
                        return false;
                    }
                    if (!box.isAuthentic(buffer, length)) {
                        throw new BadChunk(index);
                    }
                    box.decipherInPlace(buffer, length);
                    chunk = new ByteArrayInputStream(buffer, Secretbox.OVERHEAD, length - Secretbox.OVERHEAD);
                    index++;
                }
                return true;
            }
        };
    }

    private final class ChunkWriter extends OutputStream {
        private final OutputStream out;
        private byte[] chunk = new byte[0];
        private int filled;

        ChunkWriter(OutputStream out) {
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
