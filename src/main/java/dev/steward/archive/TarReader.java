package dev.steward.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a tarball strictly. A member's name is handed over as it is stored, and is never a path. */
final class TarReader extends TarArchiveInputStream {
    static final int BLOCK = 512;
    private static final int LONGEST_HEADER = 1 << 16;

    /** Takes a member, and may read its content. */
    interface Visitor {
        void visit(String name, long size, InputStream content) throws IOException;
    }

    private @Nullable String longName;
    private int nesting;

    private TarReader(InputStream in) {
        super(in, BLOCK, UTF_8.name());
    }

    static void read(InputStream in, Visitor visitor) throws IOException {
        var counted = BoundedInputStream.builder().setInputStream(in).get();
        var tar = new TarReader(counted);
        try {
            for (TarArchiveEntry member; (member = tar.getNextEntry()) != null; ) {
                if (!member.isCheckSumOK() || member.isSparse()) {
                    throw new IOException("a header is damaged");
                }
                visitor.visit(tar.takeName(member), member.getSize(), tar);
            }
        } catch (IllegalArgumentException | IllegalStateException | IndexOutOfBoundsException | ArithmeticException e) {
            throw new IOException("a header is damaged", e);
        } catch (Cipher.Forged forged) {
            throw forged;
        } catch (IOException e) {
            throw new IOException(
                    String.valueOf(e.getMessage()).matches("(?is).*(trunc|EOF).*")
                            ? "it is cut short"
                            : String.valueOf(e.getMessage()).matches("[a-z].*")
                                    ? e.getMessage()
                                    : "a header is damaged",
                    e);
        }
        for (int rest; (rest = counted.read()) >= 0; ) {
            if (rest != 0) {
                throw new IOException("something follows its end");
            }
        }
        if (counted.getCount() % BLOCK != 0) {
            throw new IOException("it is cut short");
        }
    }

    static long padded(long size) {
        return (size + BLOCK - 1) / BLOCK * BLOCK;
    }

    /** The library calls this anew for each header that only describes the next. */
    @Override
    public TarArchiveEntry getNextEntry() throws IOException {
        try {
            if (++nesting > 4) {
                throw new IOException("a header is damaged");
            }
            return super.getNextEntry();
        } finally {
            nesting--;
        }
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (nesting > 0
                && getCurrentEntry().getSize() > LONGEST_HEADER
                && (getCurrentEntry().isGNULongNameEntry()
                        || getCurrentEntry().isGNULongLinkEntry()
                        || getCurrentEntry().isPaxHeader()
                        || getCurrentEntry().isGlobalPaxHeader())) {
            throw new IOException("a member's name is oversized");
        }
        return super.read(into, offset, length);
    }

    @Override
    protected byte[] getLongNameData() throws IOException {
        byte[] name = super.getLongNameData();
        if (name == null) {
            throw new IOException("it is cut short");
        }
        longName = new String(name, UTF_8);
        return name;
    }

    /** Also renames the member, because the library reads nothing from one whose name ends in a slash. */
    private String takeName(TarArchiveEntry member) {
        String name = requireNonNullElse(longName, member.getName());
        longName = null;
        member.setName("member");
        return name;
    }
}
