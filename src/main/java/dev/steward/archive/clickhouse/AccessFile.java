package dev.steward.archive.clickhouse;

import dev.steward.archive.AccessEntity;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.EnumUtils;

/** Parses a file of users, roles and the like. Each entity has a line with its UUID, type and name, and then its statements. */
final class AccessFile {
    private static final Pattern HEADING = Pattern.compile("([\\p{XDigit}-]{36})\\t([A-Z_ ]+)\\t(.*)");

    private AccessFile() {}

    static Map<AccessEntity, String> parse(String text) {
        var statements = new LinkedHashMap<AccessEntity, String>();
        AccessEntity current = null;
        // The entities after that line are only referred to.
        for (String line :
                text.lines().takeWhile(next -> !next.equals("DEPENDENCIES")).toList()) {
            Matcher heading = HEADING.matcher(line);
            if (heading.matches()) {
                current = new AccessEntity(heading.group(1), heading.group(3), kindOf(heading.group(2)));
            } else if (current != null && !line.isEmpty()) {
                statements.merge(current, line + "\n", String::concat);
            }
        }
        return statements;
    }

    private static AccessEntity.Kind kindOf(String type) {
        return EnumUtils.getEnum(AccessEntity.Kind.class, type.replace(' ', '_'), AccessEntity.Kind.UNKNOWN);
    }
}
