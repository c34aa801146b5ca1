package dev.steward.schema;

import static java.util.stream.Collectors.joining;

import dev.steward.sql.TableName;
import dev.steward.text.Times;
import java.time.Instant;
import java.util.UUID;
import java.util.regex.Pattern;

/** The names under which Steward builds tables and sets them aside. Such tables are no part of a schema. */
public final class AsideNames {
    private static final Pattern FORM = Pattern.compile("_aside_\\w*_\\d{8}T\\d{6}_\\p{XDigit}{4}");

    /** A name must leave room in a file's name for a UUID. */
    private static final int LONGEST_STEM = 40;

    private AsideNames() {}

    public static TableName of(TableName name, Instant now) {
        String stem = name.table()
                .codePoints()
                .limit(LONGEST_STEM)
                .mapToObj(Character::toString)
                .collect(joining())
                .replaceAll("\\W", "_");
        return new TableName(
                name.database(),
                "_aside_" + stem + "_" + Times.stamp(now) + "_"
                        + UUID.randomUUID().toString().substring(0, 4));
    }

    public static boolean matches(String table) {
        return table.startsWith("_") && FORM.matcher(table).matches();
    }
}
