package dev.steward.archive.clickhouse;

import dev.steward.archive.files.MalformedFile;
import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What an index says before it lists its files.
 *
 * @param timestamp when the backup began, in the server's time zone, which is not recorded
 * @param baseName the last segment of the base's location; empty if there is no base or no plain name
 * @param baseUuid empty if the index does not give it
 */
record IndexHeader(LocalDateTime timestamp, String uuid, String baseName, String baseUuid) {
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    static IndexHeader of(Map<String, String> fields) throws MalformedFile {
        String version = fields.getOrDefault("version", "");
        if (!version.equals("1")) {
            throw new MalformedFile(
                    version.equals("2")
                            ? "is of a snapshot, which only points to files on the server's disks"
                            : "has a version that Steward does not know");
        }
        String uuid = fields.getOrDefault("uuid", "");
        String baseUuid = fields.getOrDefault("base_backup_uuid", "");
        if (!UUID_TEXT.matcher(uuid).matches()
                || !(baseUuid.isEmpty() || UUID_TEXT.matcher(baseUuid).matches())) {
            throw new MalformedFile("has no valid UUID");
        }
        try {
            return new IndexHeader(
                    LocalDateTime.parse(fields.getOrDefault("timestamp", "").replace(' ', 'T')),
                    uuid,
                    nameIn(fields.getOrDefault("base_backup", "")),
                    baseUuid);
        } catch (DateTimeParseException e) {
            throw new MalformedFile("has no valid time");
        }
    }

    boolean hasBase() {
        return !baseName.isEmpty() || !baseUuid.isEmpty();
    }

    /** The location may hold keys and may lead anywhere, so nothing else of it is kept. */
    private static String nameIn(String location) {
        var tokens = new TokenSequence(location);
        List<TokenSequence.Span> arguments = tokens.arguments(1);
        int place = switch (tokens.get(0).text()) {
            case "File" -> 0;
            case "Disk" -> 1;
            // The first argument may be a named collection.
            case "S3" -> tokens.get(2).isString() ? 0 : 1;
            case "AzureBlobStorage" -> tokens.get(2).isString() ? 2 : 1;
            default -> arguments.size();
        };
        Token path = tokens.get(place < arguments.size() ? arguments.get(place).from() : -1);
        String name = !path.isString()
                ? ""
                : path.value()
                        .replaceFirst("(?s)[?#].*", "")
                        .replaceFirst("^\\w+://[^/]*", "")
                        .replaceFirst("/+$", "");
        name = name.substring(name.lastIndexOf('/') + 1);
        return name.matches("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.:+= -]{0,254}") ? name : "";
    }
}
