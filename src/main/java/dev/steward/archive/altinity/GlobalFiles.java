package dev.steward.archive.altinity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.function.Predicate.not;

import dev.steward.archive.AccessEntity;
import dev.steward.archive.files.StoredJson;
import dev.steward.archive.files.TarReader;
import dev.steward.job.Job;
import dev.steward.sql.Quote;
import dev.steward.sql.TokenSequence;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Reads the access entities or the named collections of a backup. They are a server's own {@code .sql} files, or a dump of Keeper's nodes. */
final class GlobalFiles {
    private static final int LARGEST = 256 << 20;
    private static final Pattern ACCESS_NODE =
            Pattern.compile(".*uuid/\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** One line of a dump. The value is Base64, or plain text in older backups. */
    record Node(String path, String value) {
        String text() {
            try {
                return Quote.decode(Base64.getDecoder().decode(value));
            } catch (IllegalArgumentException notBase64) {
                // A statement has spaces, which Base64 has not.
                return value;
            }
        }
    }

    private GlobalFiles() {}

    /**
     * The statements, by the name of their file or node, without its ending.
     *
     * @param declared whether the backup claims to have this folder or archive
     */
    static SortedMap<String, String> read(BackupFolder backup, String folder, boolean declared) {
        StoredFiles files = backup.files();
        String key = backup.name() + "/" + folder;
        var statements = new TreeMap<String, String>();
        Optional<Compression> compression = backup.json().compression();
        boolean found;
        if (compression.isPresent()) {
            key += "." + compression.get().extension();
            TarReader.Visitor adding = (name, size, content) -> add(name, content, statements);
            found = files.unpack(key, compression.get(), LARGEST, Job.unwatched(), adding);
        } else {
            List<String> names = files.namesIn(key);
            for (String name : names) {
                files.visit(
                        key + "/" + name,
                        Job.unwatched(),
                        content -> add(
                                name,
                                StoredFiles.limited(content, LARGEST, "is too large for a statement"),
                                statements));
            }
            found = !names.isEmpty();
        }
        if (declared && !found) {
            throw files.damaged(key, "is missing");
        }
        return statements;
    }

    /** Takes the kind and the name from the first statement, such as {@code ATTACH ROLE reader}. Empty if that is no such statement. */
    static Optional<AccessEntity> entityOf(String uuid, String statements) {
        var tokens = new TokenSequence(statements);
        if (!tokens.spells(0, "ATTACH")) {
            return Optional.empty();
        }
        for (AccessEntity.Kind kind : AccessEntity.Kind.values()) {
            String[] words = kind.name().split("_", -1);
            int at = 1 + words.length;
            if (tokens.spells(1, words) && at < tokens.size()) {
                // Policies of different tables may have the same short name.
                String name = tokens.get(at).value();
                if (kind == AccessEntity.Kind.ROW_POLICY && tokens.spells(at + 1, "ON")) {
                    name += " ON " + tokens.get(at + 2).value();
                    name += tokens.spells(at + 3, ".")
                            ? "." + tokens.get(at + 4).value()
                            : "";
                }
                return Optional.of(new AccessEntity(uuid, name, kind));
            }
        }
        return Optional.of(new AccessEntity(uuid, uuid, AccessEntity.Kind.UNKNOWN));
    }

    private static void add(String name, InputStream content, Map<String, String> statements) throws IOException {
        if (name.endsWith(".sql")) {
            statements.put(stemOf(name), Quote.decode(content.readAllBytes()));
        } else if (name.endsWith(".jsonl")) {
            String dump = new String(content.readAllBytes(), UTF_8);
            for (String line : dump.lines().filter(not(String::isBlank)).toList()) {
                Node node = StoredJson.read(new ByteArrayInputStream(line.getBytes(UTF_8)), Node.class);
                if (node.path().endsWith(".sql")
                        || ACCESS_NODE.matcher(node.path()).matches()) {
                    statements.put(stemOf(node.path()), node.text());
                }
            }
        }
    }

    private static String stemOf(String path) {
        return path.substring(path.lastIndexOf('/') + 1).replaceFirst("\\.sql$", "");
    }
}
