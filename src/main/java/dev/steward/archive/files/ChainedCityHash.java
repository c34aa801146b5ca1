package dev.steward.archive.files;

import java.io.OutputStream;
import java.util.HexFormat;

/** The checksum that ClickHouse gives a file: the hash of each block of 2,048 bytes is the seed for the next block. */
public final class ChainedCityHash extends OutputStream {
    private final byte[] block = new byte[2048];
    private int filled;
    private CityHash.Pair seed = new CityHash.Pair(0, 0);

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            int count = Math.min(length - done, block.length - filled);
            System.arraycopy(bytes, offset + done, block, filled, count);
            done += count;
            filled += count;
            if (filled == block.length) {
                seed = CityHash.withSeed(block, filled, seed);
                filled = 0;
            }
        }
    }

    /** The checksum of the bytes so far, as ClickHouse prints it: the high half comes first. */
    public String hex() {
        CityHash.Pair hash = filled == 0 ? seed : CityHash.withSeed(block, filled, seed);
        return HexFormat.of().toHexDigits(hash.second()) + HexFormat.of().toHexDigits(hash.first());
    }
}
