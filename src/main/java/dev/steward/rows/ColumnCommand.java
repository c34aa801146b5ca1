package dev.steward.rows;

import dev.steward.sql.TokenSequence;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A command of a mutation that names one column, such as {@code DROP COLUMN note}. Only a rename has a new name. */
public record ColumnCommand(String verb, String column, String newName) {

    public static List<ColumnCommand> among(List<PendingMutation> pending) {
        return pending.stream()
                .flatMap(mutation -> parse(mutation.command()).stream())
                .toList();
    }

    /** Takes a command as {@code system.mutations} shows it, which newer servers do in brackets. Empty if it is of another kind. */
    public static Optional<ColumnCommand> parse(String text) {
        var whole = new TokenSequence(text);
        var command = whole.get(0).is("(") ? new TokenSequence(whole.text(1, whole.size() - 1)) : whole;
        return command.spells(1, "COLUMN") ? Optional.of(of(command)) : Optional.empty();
    }

    /** Whether this is its column, or a member of it. */
    public boolean concerns(String name) {
        return name.equals(column) || name.startsWith(column + ".");
    }

    /** The server writes the member of a Nested column with a dot, and without quotes. */
    private static ColumnCommand of(TokenSequence command) {
        var names = new ArrayList<String>();
        for (int at = command.spells(2, "IF", "EXISTS") ? 4 : 2; names.size() < 2; at += 2) {
            var name = new StringBuilder(command.get(at).value());
            for (; command.get(at + 1).is("."); at += 2) {
                name.append('.').append(command.get(at + 2).value());
            }
            names.add(name.toString());
        }
        return new ColumnCommand(command.get(0).text().toUpperCase(Locale.ROOT), names.get(0), names.get(1));
    }
}
