package dev.steward.archive.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a tarball strictly. A member's name is passed on as it is stored, and is never used as a path. */
public final class TarReader extends TarArchiveInputStream {
    public static final int BLOCK = 512;
    private static final int LONGEST_HEADER = 1 << 16;
    private static final int MOST_EXTENSION_HEADERS = 4;
    private static final String CUT_SHORT = "it is cut short";
    private static final String BAD_HEADER = "a header is damaged";

    /** Takes a member, and may read its content. */
    public interface Visitor {
        void visit(String name, long size, InputStream content) throws IOException;
    }

    /** Remembers how the tarball's bytes ended. The library reports every fault as a plain {@link IOException}. */
    private static final class Source extends ProxyInputStream {
        private long count;
        private boolean ended;
        private @Nullable IOException failure;

        Source(InputStream in) {
            super(in);
        }

        @Override
        protected void afterRead(int bytes) {
            count += Math.max(0, bytes);
            ended |= bytes < 0;
        }

        @Override
        protected void handleIOException(IOException e) throws IOException {
            failure = e;
            throw e;
        }

        /** Skips by reading, so that every byte is counted. */
        @Override
        public long skip(long bytes) throws IOException {
            return org.apache.commons.io.IOUtils.skip(this, bytes);
        }
    }

    private @Nullable String longName;
    private int nesting;

    /** For a caller that takes the members one by one, from a tarball that {@link #read} has accepted. */
    public TarReader(InputStream in) {
        super(in, BLOCK, UTF_8.name());
    }

    public static void read(InputStream in, Visitor visitor) throws IOException {
        var source = new Source(in);
        var tar = new TarReader(source);
        try {
            for (String name; (name = tar.nextName()) != null; ) {
                visitor.visit(name, tar.getCurrentEntry().getSize(), tar);
            }
        } catch (MalformedFile e) {
            throw e;
        } catch (IOException
                | IllegalArgumentException
                | IllegalStateException
                | IndexOutOfBoundsException
                | ArithmeticException e) {
            throw source.failure != null ? source.failure : malformed(source.ended ? CUT_SHORT : BAD_HEADER);
        }
        for (int rest; (rest = source.read()) >= 0; ) {
            if (rest != 0) {
                throw malformed("other data follows its end");
            }
        }
        if (source.count % BLOCK != 0) {
            throw malformed(CUT_SHORT);
        }
    }

    /** Moves on to the next member, whose content this stream then gives. Null at the end of the tarball. */
    public @Nullable String nextName() throws IOException {
        TarArchiveEntry member = getNextEntry();
        if (member != null && (!member.isCheckSumOK() || member.isSparse())) {
            throw malformed(BAD_HEADER);
        }
        return member == null ? null : takeName(member);
    }

    public static long padded(long size) {
        return (size + BLOCK - 1) / BLOCK * BLOCK;
    }

    /** The library calls this method again for each header that only extends the next header. */
    @Override
    public TarArchiveEntry getNextEntry() throws IOException {
        try {
            if (++nesting > MOST_EXTENSION_HEADERS) {
                throw malformed(BAD_HEADER);
            }
            return super.getNextEntry();
        } finally {
            nesting--;
        }
    }

    /** The library would read an extension header of any size into memory. */
    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (nesting > 0
                && getCurrentEntry().getSize() > LONGEST_HEADER
                && (getCurrentEntry().isGNULongNameEntry()
                        || getCurrentEntry().isGNULongLinkEntry()
                        || getCurrentEntry().isPaxHeader()
                        || getCurrentEntry().isGlobalPaxHeader())) {
            throw malformed("a member's name is too long");
        }
        return super.read(into, offset, length);
    }

    @Override
    protected byte[] getLongNameData() throws IOException {
        byte[] name = super.getLongNameData();
        if (name == null) {
            throw malformed(CUT_SHORT);
        }
        longName = new String(name, UTF_8);
        return name;
    }

    /** Also renames the member, because the library reads no content from a member whose name ends in a slash. */
    private String takeName(TarArchiveEntry member) {
        String name = requireNonNullElse(longName, member.getName());
        longName = null;
        member.setName("member");
        return name;
    }

    private static MalformedFile malformed(String reason) {
        return new MalformedFile("is not a whole tarball: " + reason);
    }
}
