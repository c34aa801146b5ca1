package dev.steward.archive.files;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;

/** Reads a file that ClickHouse has compressed. Each block has a hash, the code of its method, its stored size and its plain size. */
public final class CompressedBlocks {
    private static final int HASH = 16;
    private static final int HEADER = 9;

    /** The server writes blocks of 1 MB. */
    private static final int LARGEST_BLOCK = 64 << 20;

    private CompressedBlocks() {}

    /** Checks each block against its hash, and refuses a file that unpacks to more than {@code most} bytes. */
    public static void decompress(InputStream in, OutputStream out, long most) throws IOException {
        long left = most;
        for (byte[] head = in.readNBytes(HASH + HEADER); head.length > 0; head = in.readNBytes(HASH + HEADER)) {
            require(head.length == HASH + HEADER);
            ByteBuffer fields = ByteBuffer.wrap(head).order(ByteOrder.LITTLE_ENDIAN);
            int storedSize = fields.getInt(HASH + 1);
            int plainSize = fields.getInt(HASH + 5);
            left -= plainSize;
            require(storedSize >= HEADER
                    && storedSize <= LARGEST_BLOCK
                    && plainSize >= 0
                    && plainSize <= LARGEST_BLOCK
                    && left >= 0);
            byte[] stored = in.readNBytes(storedSize - HEADER);
            byte[] hashed = ByteBuffer.allocate(HEADER + stored.length)
                    .put(head, HASH, HEADER)
                    .put(stored)
                    .array();
            require(CityHash.of(hashed).equals(new CityHash.Pair(fields.getLong(0), fields.getLong(8))));
            byte[] plain = unpack(Byte.toUnsignedInt(head[HASH]), stored, plainSize);
            require(plain.length == plainSize);
            out.write(plain);
        }
    }

    private static byte[] unpack(int method, byte[] stored, int size) throws IOException {
        try {
            return switch (method) {
                case 0x02 -> stored;
                case 0x82 -> new BlockLZ4CompressorInputStream(new ByteArrayInputStream(stored)).readNBytes(size);
                case 0x90 -> Zstd.decompress(stored, size);
                default -> throw new MalformedFile("is compressed by a method that Steward does not read");
            };
        } catch (ZstdException e) {
            throw new IOException(e);
        }
    }

    private static void require(boolean sound) throws MalformedFile {
        if (!sound) {
            throw new MalformedFile("has a damaged block");
        }
    }
}
