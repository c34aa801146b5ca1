package dev.steward.archive.clickhouse;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.steward.profile.Secret;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.tukaani.xz.LZMAInputStream;
import org.tukaani.xz.XZInputStream;

/** The kinds of archive. As on the server, the ending of the name decides. */
enum ArchiveKind {
    TAR(".tar"),
    GZIP(".tar.gz", ".tgz"),
    BZIP2(".tar.bz2"),
    XZ(".tar.xz"),
    LZMA(".tar.lzma"),
    ZSTD(".tar.zst", ".tzst"),
    ZIP(".zip", ".zipx");

    /** Twice what the highest level of xz needs. A damaged header may ask for gigabytes. */
    static final int MOST_KIBIBYTES = 128 << 10;

    @SuppressWarnings("ImmutableEnumChecker") // List.of cannot be changed.
    private final List<String> endings;

    ArchiveKind(String... endings) {
        this.endings = List.of(endings);
    }

    static Optional<ArchiveKind> of(String name) {
        return Stream.of(values())
                .filter(kind -> kind.endings.stream().anyMatch(name::endsWith))
                .findFirst();
    }

    /** Such as "tar.gz". */
    String layout() {
        return endings.get(0).substring(1);
    }

    Container open(StoredObject file, Secret password) {
        return switch (this) {
            case ZIP -> new ZipContainer(file, password);
            case TAR -> new PlainTar(file);
            default -> new CompressedTar(file, this);
        };
    }

    InputStream decompress(InputStream stored) throws IOException {
        var in = new BufferedInputStream(stored, 1 << 16);
        return switch (this) {
            case TAR, ZIP -> in;
            case GZIP -> new GZIPInputStream(in, 1 << 16);
            case BZIP2 -> new BZip2CompressorInputStream(in, true);
            case XZ -> new XZInputStream(in, MOST_KIBIBYTES);
            case LZMA -> new LZMAInputStream(in, MOST_KIBIBYTES);
            case ZSTD -> new ZstdInputStreamNoFinalizer(in);
        };
    }
}
