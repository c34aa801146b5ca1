package dev.steward.archive.files;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** CityHash128 in version 1.0.2, which ClickHouse keeps to. Later versions, as libraries have them, give other values. */
final class CityHash {
    private static final long K0 = 0xc3a5c85c97cb3127L;
    private static final long K1 = 0xb492b66fbe98f273L;
    private static final long K2 = 0x9ae16a3b2f90404fL;
    private static final long K3 = 0xc949d7c7509e6557L;
    private static final long MULTIPLIER = 0x9ddfea08eb382d69L;

    record Pair(long first, long second) {}

    private CityHash() {}

    /** Without a seed, the first bytes make the seed. There must be at least 9 bytes. */
    static Pair of(byte[] bytes) {
        ByteBuffer data = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        if (bytes.length < 16) {
            return withSeed(
                    bytes, 0, new Pair(data.getLong(0) ^ (bytes.length * K0), data.getLong(bytes.length - 8) ^ K1));
        }
        return withSeed(
                Arrays.copyOfRange(bytes, 16, bytes.length),
                bytes.length - 16,
                new Pair(data.getLong(0) ^ K3, data.getLong(8)));
    }

    static Pair withSeed(byte[] bytes, int length, Pair seed) {
        ByteBuffer data = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        return length < 128 ? ofShort(data, length, seed) : ofLong(data, length, seed);
    }

    private static Pair ofLong(ByteBuffer data, int length, Pair seed) {
        long x = seed.first;
        long y = seed.second;
        long z = length * K1;
        long v1 = Long.rotateRight(y ^ K1, 49) * K1 + data.getLong(0);
        long v2 = Long.rotateRight(v1, 42) * K1 + data.getLong(8);
        long w1 = Long.rotateRight(y + z, 35) * K1 + x;
        long w2 = Long.rotateRight(x + data.getLong(88), 53) * K1;
        int rest = length % 128;
        for (int at = 0; at < length - rest; at += 64) {
            long nextZ = (Long.rotateRight(x + y + v1 + data.getLong(at + 16), 37) * K1) ^ w2;
            y = (Long.rotateRight(y + v2 + data.getLong(at + 48), 42) * K1) ^ v1;
            x = Long.rotateRight(z ^ w1, 33);
            z = nextZ;
            Pair v = weak(data, at, v2 * K1, z + w1);
            Pair w = weak(data, at + 32, x + w2, y);
            v1 = v.first;
            v2 = v.second;
            w1 = w.first;
            w2 = w.second;
        }
        y += Long.rotateRight(w1, 37) * K0 + z;
        x += Long.rotateRight(v1 + z, 49) * K0;
        for (int at = length - 32; at + 32 > length - rest; at -= 32) {
            y = Long.rotateRight(y - x, 42) * K0 + v2;
            w1 += data.getLong(at + 16);
            x = Long.rotateRight(x, 49) * K0 + w1;
            w1 += v1;
            Pair v = weak(data, at, v1, v2);
            v1 = v.first;
            v2 = v.second;
        }
        x = join(x, v1);
        y = join(y, w1);
        return new Pair(join(x + v2, w2) + y, join(x + w2, y + v2));
    }

    private static Pair ofShort(ByteBuffer data, int length, Pair seed) {
        long a = seed.first;
        long b = seed.second;
        long c;
        long d;
        if (length <= 16) {
            a = mix(a * K1) * K1;
            c = b * K1 + ofTiny(data, length);
            d = mix(a + (length >= 8 ? data.getLong(0) : c));
        } else {
            c = join(data.getLong(length - 8) + K1, a);
            d = join(b + length, c + data.getLong(length - 16));
            a += d;
            for (int at = 0; at < length - 16; at += 16) {
                a = (a ^ (mix(data.getLong(at) * K1) * K1)) * K1;
                b ^= a;
                c = (c ^ (mix(data.getLong(at + 8) * K1) * K1)) * K1;
                d ^= c;
            }
        }
        a = join(a, c);
        b = join(d, b);
        return new Pair(a ^ b, join(b, a));
    }

    private static long ofTiny(ByteBuffer data, int length) {
        if (length > 8) {
            long last = data.getLong(length - 8);
            return join(data.getLong(0), Long.rotateRight(last + length, length)) ^ last;
        }
        if (length >= 4) {
            return join(
                    length + (Integer.toUnsignedLong(data.getInt(0)) << 3),
                    Integer.toUnsignedLong(data.getInt(length - 4)));
        }
        if (length == 0) {
            return K2;
        }
        long y = Byte.toUnsignedLong(data.get(0)) + (Byte.toUnsignedLong(data.get(length / 2)) << 8);
        long z = length + (Byte.toUnsignedLong(data.get(length - 1)) << 2);
        return mix((y * K2) ^ (z * K3)) * K2;
    }

    private static Pair weak(ByteBuffer data, int at, long seedA, long seedB) {
        long last = data.getLong(at + 24);
        long start = seedA + data.getLong(at);
        long sum = start + data.getLong(at + 8) + data.getLong(at + 16);
        return new Pair(sum + last, Long.rotateRight(seedB + start + last, 21) + Long.rotateRight(sum, 44) + start);
    }

    private static long join(long low, long high) {
        return mix((high ^ mix((low ^ high) * MULTIPLIER)) * MULTIPLIER) * MULTIPLIER;
    }

    private static long mix(long value) {
        return value ^ (value >>> 47);
    }
}
