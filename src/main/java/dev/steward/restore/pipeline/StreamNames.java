package dev.steward.restore.pipeline;

import static java.util.stream.Collectors.toSet;

import dev.steward.sql.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Guesses which streams a loader writes into some tables. Meltano does not record that. */
final class StreamNames {
    private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}\\p{N}]");

    private final Set<String> names;

    StreamNames(List<TableName> tables) {
        names = tables.stream()
                .flatMap(table -> Stream.of(table.table(), table.database() + table.table()))
                .map(StreamNames::plain)
                .collect(toSet());
    }

    /** A database's tap puts the schema in front, as in "public-orders". Loaders turn "GeneralLedger" into "general_ledger". */
    boolean match(String stream) {
        int schemaEnd = Math.max(stream.lastIndexOf('-'), stream.lastIndexOf('.'));
        return names.contains(plain(stream)) || names.contains(plain(stream.substring(schemaEnd + 1)));
    }

    private static String plain(String name) {
        return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
