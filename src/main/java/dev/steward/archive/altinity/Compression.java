package dev.steward.archive.altinity;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.brotli.BrotliCompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;

/** How the tar archives of a remote backup are compressed. */
enum Compression {
    NONE("tar", "tar"),
    GZIP("tar.gz", "gzip"),
    BZIP2("tar.bz2", "bzip2"),
    XZ("tar.xz", "xz"),
    ZSTD("tar.zstd", "zstd"),
    BROTLI("tar.br", "brotli", "br"),
    SNAPPY("tar.sz", "sz"),
    LZ4("tar.lz4", "lz4");

    /** The tool lets its user raise the window to 512 MiB. */
    private static final int LARGEST_ZSTD_WINDOW_LOG = 29;

    private static final int MOST_XZ_MEMORY_KIB = 128 << 10;

    private final String extension;
    private final String names;

    Compression(String extension, String... names) {
        this.extension = extension;
        this.names = String.join(" ", names);
    }

    /** Takes the {@code data_format} of a backup. */
    static Optional<Compression> named(String name) {
        return Stream.of(values())
                .filter(compression -> List.of(compression.names.split(" ")).contains(name))
                .findFirst();
    }

    String extension() {
        return extension;
    }

    InputStream decompress(InputStream in) throws IOException {
        return switch (this) {
            case NONE -> in;
            case GZIP ->
                GzipCompressorInputStream.builder()
                        .setInputStream(in)
                        .setDecompressConcatenated(true)
                        .get();
            case BZIP2 -> new BZip2CompressorInputStream(in, true);
            case XZ ->
                XZCompressorInputStream.builder()
                        .setInputStream(in)
                        .setDecompressConcatenated(true)
                        .setMemoryLimitKiB(MOST_XZ_MEMORY_KIB)
                        .get();
            case ZSTD -> new ZstdInputStreamNoFinalizer(in).setLongMax(LARGEST_ZSTD_WINDOW_LOG);
            case BROTLI -> new BrotliCompressorInputStream(in);
            case SNAPPY -> new FramedSnappyCompressorInputStream(in);
            case LZ4 -> new FramedLZ4CompressorInputStream(in, true);
        };
    }
}
