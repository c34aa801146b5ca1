package dev.steward.archive.chbackup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.archive.files.MalformedFile;
import dev.steward.archive.files.TarReader;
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
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** A tarball of statements in ch-backup's dialect: bare names as members, GNU long names, no end-of-archive blocks. */
final class StatementTar {
    static final int LARGEST_STATEMENT = 64_000_000;

    private static final int BLOCK = TarReader.BLOCK;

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
        TarReader.read(in, (name, size, content) -> {
            if (size > LARGEST_STATEMENT) {
                throw new MalformedFile(
                        "has a member that is larger than the limit of " + Amounts.bytes(LARGEST_STATEMENT));
            }
            statements.put(name, Quote.decode(content.readAllBytes()));
        });
        return statements;
    }

    /** The exact number of bytes that {@link #write} writes. */
    static long sizeOf(Map<String, String> statements) {
        long size = 0;
        for (Map.Entry<String, String> statement : statements.entrySet()) {
            int name = statement.getKey().getBytes(UTF_8).length;
            long longName = name < TarConstants.NAMELEN ? 0 : BLOCK + TarReader.padded(name + 1L);
            size += longName + BLOCK + TarReader.padded(statement.getValue().getBytes(UTF_8).length);
        }
        return size;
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
}
