package dev.steward.archive.clickhouse;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.files.MalformedFile;
import dev.steward.failure.Action;
import dev.steward.failure.NeedsSecret;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.profile.Secret;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.LZMAInputStream;

/** A zip. Each file is read with one ranged request. */
final class ZipContainer implements Container {
    private static final int LOCAL_HEADER = 0x04034b50;

    private final StoredObject file;
    private final Secret password;
    private @Nullable ZipDirectory directory;

    ZipContainer(StoredObject file, Secret password) {
        this.file = file;
        this.password = password;
    }

    @Override
    public String name() {
        return file.key();
    }

    @Override
    public boolean readIndex(IndexReader.Visitor visitor, Job job) throws IOException {
        directory = new ZipDirectory(file);
        try {
            return readMember(IndexReader.INDEX, index -> Container.readIndexInArchive(index, visitor));
        } catch (AesStream.WrongPassword refused) {
            throw new NeedsSecret(
                    password.isEmpty()
                            ? "Backup " + name() + " is a zip with a password."
                            : "The password does not open backup " + name() + ".",
                    Remedy.of("Give the password that the backup was made with.", Action.GIVE_ARCHIVE_PASSWORD));
        }
    }

    @Override
    public boolean isEncrypted() {
        ZipDirectory.Member index = requireNonNull(directory).find(IndexReader.INDEX);
        return index != null && index.encrypted();
    }

    @Override
    public boolean read(String member, @Nullable Path stage, Job job, IOConsumer<InputStream> reader)
            throws IOException {
        try {
            return readMember(member, reader);
        } catch (AesStream.WrongPassword refused) {
            throw new MalformedFile("cannot be decrypted with the password that opens the index");
        }
    }

    private boolean readMember(String name, IOConsumer<InputStream> reader) throws IOException {
        ZipDirectory.Member member = requireNonNull(directory).find(name);
        if (member == null) {
            return false;
        }
        try (InputStream in = file.open(member.offset(), directory.extentOf(member))) {
            ByteBuffer head = ZipDirectory.next(in, 30);
            if (head.getInt(0) != LOCAL_HEADER) {
                throw new MalformedFile("has a damaged header in the zip");
            }
            ZipDirectory.next(in, head.getChar(26) + head.getChar(28));
            InputStream stored = BoundedInputStream.builder()
                    .setInputStream(in)
                    .setMaxCount(member.storedSize())
                    .get();
            try (InputStream plain =
                    decompress(member.encrypted() ? new AesStream(stored, member, password) : stored, member)) {
                reader.accept(checked(plain, member));
            }
        } catch (IllegalArgumentException | IllegalStateException | IndexOutOfBoundsException e) {
            // The decompressors throw these on some damaged input.
            throw new IOException(e);
        }
        return true;
    }

    /** The numbers are those of the zip specification. */
    private static InputStream decompress(InputStream stored, ZipDirectory.Member member) throws IOException {
        return switch (member.method()) {
            case 0 -> stored;
            case 8 ->
                new InflaterInputStream(stored, new Inflater(true), 1 << 14) {
                    @Override
                    public void close() {
                        inf.end();
                    }
                };
            case 12 -> ArchiveKind.BZIP2.decompress(stored);
            case 14 -> lzma(new BufferedInputStream(stored), member.size());
            case 93 -> ArchiveKind.ZSTD.decompress(stored);
            case 95 -> ArchiveKind.XZ.decompress(stored);
            default ->
                throw new MalformedFile(
                        "is compressed by zip method " + member.method() + ", which Steward does not read");
        };
    }

    /** A version and a length come before the properties. No dictionary needs to be larger than the file. */
    private static InputStream lzma(InputStream stored, long size) throws IOException {
        ByteBuffer head = ZipDirectory.next(stored, 9);
        long dictionary = Math.min(Integer.toUnsignedLong(head.getInt(5)), size);
        if (dictionary > ArchiveKind.MOST_KIBIBYTES * 1024L) {
            throw new MalformedFile("needs more memory to unpack than Steward allows");
        }
        var plain = new LZMAInputStream(stored, size, head.get(4), (int) dictionary);
        plain.enableRelaxedEndCondition();
        return plain;
    }

    /** One variant of the AES encryption records 0 in the place of the CRC. */
    private static InputStream checked(InputStream plain, ZipDirectory.Member member) {
        var crc = new CRC32();
        return new ProxyInputStream(new CheckedInputStream(plain, crc)) {
            private long count;

            @Override
            protected void afterRead(int bytes) throws IOException {
                count += Math.max(0, bytes);
                if (count > member.size()) {
                    throw new MalformedFile("unpacks to more bytes than the zip declares");
                }
                if (bytes < 0 && (int) crc.getValue() != member.crc() && !(member.encrypted() && member.crc() == 0)) {
                    throw new MalformedFile("does not have the CRC that the zip gives");
                }
            }
        };
    }
}
