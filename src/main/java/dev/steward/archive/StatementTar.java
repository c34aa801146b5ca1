package dev.steward.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.steward.sql.Quote;
import dev.steward.text.Amounts;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.jspecify.annotations.Nullable;

/** A tarball of statements in ch-backup's dialect: bare names as members, GNU long names, no end-of-archive blocks. */
final class StatementTar {
    static final int LARGEST_STATEMENT = 64 << 20;

    private static final int BLOCK = 512;

    private StatementTar() {}

    static void write(Map<String, String> statements, Instant time, OutputStream out) throws IOException {
        // Never finished or closed: that would add the two empty blocks on which ch-backup's reader fails.
        var tar = new TarArchiveOutputStream(out, BLOCK, UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
        for (Map.Entry<String, String> statement : statements.entrySet()) {
            byte[] content = statement.getValue().getBytes(UTF_8);
            var member = new Member(statement.getKey());
            member.setSize(content.length);
            member.setModTime(FileTime.from(time.truncatedTo(ChronoUnit.SECONDS)));
            tar.putArchiveEntry(member);
            tar.write(content);
            tar.closeArchiveEntry();
        }
    }

    /** By member name, which is only ever a key of this map and never a path. */
    static Map<String, String> read(InputStream in) throws IOException {
        var statements = new LinkedHashMap<String, String>();
        var tar = new RawNames(in);
        for (TarArchiveEntry member; (member = tar.getNextEntry()) != null; ) {
            if (member.getSize() > LARGEST_STATEMENT) {
                throw new IOException("a statement is larger than " + Amounts.bytes(LARGEST_STATEMENT));
            }
            String name = tar.takeName(member);
            statements.put(name, Quote.decode(tar.readAllBytes()));
        }
        return statements;
    }

    /** A table's name may begin or end with a slash, which the library would take for a path. */
    private static final class Member extends TarArchiveEntry {
        Member(String name) {
            super(name, TarConstants.LF_NORMAL, true);
            setMode(DEFAULT_FILE_MODE);
        }

        @Override
        public boolean isDirectory() {
            return false;
        }
    }

    private static final class RawNames extends TarArchiveInputStream {
        private @Nullable String longName;

        RawNames(InputStream in) {
            super(in, UTF_8.name());
        }

        @Override
        protected byte[] getLongNameData() throws IOException {
            if (getCurrentEntry().getSize() > LARGEST_STATEMENT) {
                throw new IOException("a member's name is oversized");
            }
            byte[] name = super.getLongNameData();
            longName = name == null ? null : new String(name, UTF_8);
            return requireNonNullElse(name, new byte[0]);
        }

        /** Also renames the member, because the library reads nothing from one whose name ends in a slash. */
        String takeName(TarArchiveEntry member) {
            String name = requireNonNullElse(longName, member.getName());
            longName = null;
            member.setName("member");
            return name;
        }
    }
}
