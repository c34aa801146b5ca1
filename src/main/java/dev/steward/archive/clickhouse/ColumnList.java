package dev.steward.archive.clickhouse;

import dev.steward.archive.files.FlippedType;
import dev.steward.rows.PendingMutation;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Judges a {@code columns.txt} whose checksum cannot be compared. Its size is known, so damage has only replaced characters. */
final class ColumnList {
    private static final Pattern FORM = Pattern.compile("(?s)columns format version: 1\n(\\d{1,9}) columns:\n(.*)\n");
    private static final Pattern LINE = Pattern.compile("`(?:[^`\\\\]|\\\\.)++` [A-Z].*");
    private static final Map<String, String> SERVERS_OWN =
            Map.of("_row_exists", "UInt8", "_block_number", "UInt64", "_block_offset", "UInt64");

    private ColumnList() {}

    static boolean isWellFormed(String text) {
        Matcher form = FORM.matcher(text);
        return form.matches()
                && form.group(2).lines().count() == Long.parseLong(form.group(1))
                && form.group(2).lines().allMatch(LINE.asMatchPredicate());
    }

    /** A column may differ from the statement by one bit only if a pending mutation names it. */
    static boolean fits(String text, Definition table, List<PendingMutation> pending) {
        Map<String, ParsedDefinition.Column> columns =
                ParsedDefinition.of(table).columns();
        return isWellFormed(text)
                && text.lines().skip(2).allMatch(line -> {
                    Token quoted = new TokenSequence(line).get(0);
                    String name = quoted.value();
                    String type = line.substring(quoted.text().length() + 1);
                    ParsedDefinition.Column column = columns.get(name);
                    String stated = column == null ? SERVERS_OWN.get(name) : column.type();
                    return (stated != null && !FlippedType.explains(type, stated))
                            || pending.stream()
                                    .anyMatch(mutation -> mutation.command()
                                            .replace("`", "")
                                            .contains(" COLUMN " + name.replaceFirst("\\..*", "")));
                });
    }
}
