package dev.steward.archive.files;

import dev.steward.rows.ColumnCommand;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.TokenSequence;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The two files in which a part lists its columns. No checksum covers them, and a changed type would give other values. So they
 * are compared with each other and with the table.
 *
 * @param substreams empty in the parts of older servers
 */
public record ColumnList(String columns, String substreams) {
    public static final String COLUMNS = "columns.txt";
    public static final String SUBSTREAMS = "columns_substreams.txt";
    public static final ColumnList NONE = new ColumnList("", "");

    private static final Map<String, String> SERVERS_OWN =
            Map.of("_row_exists", "UInt8", "_block_number", "UInt64", "_block_offset", "UInt64");
    private static final String NAME = "(`(?:[^`\\\\]|\\\\.)*+`)";
    private static final Pattern COLUMN = Pattern.compile("(?s)" + NAME + " ([A-Z].*)");
    private static final Pattern SUBSTREAMS_OF = Pattern.compile("(?s)(\\d{1,9}) substreams for column " + NAME + ":");

    public boolean isWellFormed() {
        return !types().isEmpty();
    }

    /** Continues a sentence that begins with the part. Empty if the lists fit the table, or these mutations explain the difference. */
    public String faultAgainst(Definition table, List<PendingMutation> pending) {
        Map<String, String> types = types();
        if (types.isEmpty()) {
            return "has a damaged " + COLUMNS;
        }
        if (!substreams.isEmpty() && !namesInSubstreams().equals(types.keySet())) {
            return "has a damaged " + COLUMNS + " or " + SUBSTREAMS + ": they do not list the same columns";
        }
        Map<String, ParsedDefinition.Column> declared = Rows.columnsOf(table);
        List<ColumnCommand> commands = ColumnCommand.among(pending);
        for (var column : types.entrySet()) {
            Set<String> names = namesOf(column.getKey(), commands);
            List<String> expected = names.stream()
                    .flatMap(name -> Optional.ofNullable(declared.get(name))
                            .map(found -> found.stored() ? found.type() : column.getValue())
                            .or(() -> Optional.ofNullable(SERVERS_OWN.get(name)))
                            .stream())
                    .toList();
            // A name that both lists have is no damage. The restore asks about its values.
            boolean fits = expected.isEmpty()
                    ? !substreams.isEmpty()
                    : expected.stream().anyMatch(type -> !FlippedType.explains(column.getValue(), type));
            if (!fits && commands.stream().noneMatch(command -> changesOrDrops(command, names))) {
                return "has the column " + column.getKey() + " " + column.getValue() + " in its " + COLUMNS
                        + ", but the table has "
                        + (expected.isEmpty() ? "no such column" : "the type " + expected.get(0))
                        + ", and the backup records no mutation that explains this";
            }
        }
        return "";
    }

    /** Empty if the file is malformed. */
    private Map<String, String> types() {
        List<String> lines = bodyOf(columns, "columns format");
        var types = new LinkedHashMap<String, String>();
        lines.stream()
                .map(COLUMN::matcher)
                .filter(Matcher::matches)
                .forEach(line -> types.put(unquoted(line.group(1)), line.group(2)));
        return types.size() == lines.size() && declares(columns, types.size()) ? types : Map.of();
    }

    /** Empty if the file is malformed. */
    private Set<String> namesInSubstreams() {
        var names = new HashSet<String>();
        int left = 0;
        for (String line : bodyOf(substreams, "columns substreams")) {
            Matcher column = SUBSTREAMS_OF.matcher(line);
            if (left == 0 && column.matches()) {
                left = Integer.parseInt(column.group(1));
                names.add(unquoted(column.group(2)));
            } else if (left-- == 0 || !line.startsWith("\t")) {
                return Set.of();
            }
        }
        return left == 0 && declares(substreams, names.size()) ? names : Set.of();
    }

    /** The lines after the version and the number of columns. */
    private static List<String> bodyOf(String file, String kind) {
        return file.startsWith(kind + " version: 1\n") && file.endsWith("\n")
                ? file.lines().skip(2).toList()
                : List.of();
    }

    private static String unquoted(String name) {
        return new TokenSequence(name).get(0).value();
    }

    private static boolean declares(String file, int columns) {
        return file.startsWith(columns + " columns:\n", file.indexOf('\n') + 1);
    }

    /** Every name that the column may have by now. For a replicated table it is not known which renames had reached the part. */
    private static Set<String> namesOf(String column, List<ColumnCommand> commands) {
        var names = new LinkedHashSet<>(List.of(column));
        for (ColumnCommand command : commands) {
            if (command.verb().equals("RENAME") && names.contains(command.column())) {
                names.add(command.newName());
            }
        }
        return names;
    }

    private static boolean changesOrDrops(ColumnCommand command, Set<String> names) {
        return command.verb().matches("MODIFY|READ|DROP") && names.stream().anyMatch(command::concerns);
    }
}
