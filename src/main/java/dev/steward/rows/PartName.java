package dev.steward.rows;

import static java.util.Objects.requireNonNullElse;

import dev.steward.sql.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The fields of a data part's name.
 *
 * @param mutation 0 if it has had none
 */
public record PartName(String partition, long firstBlock, long lastBlock, long mutation) {
    /** In a query, the number of the first insert that a row's part holds. */
    public static final Sql FIRST_BLOCK = Sql.of("toInt64(splitByChar('_', _part)[2])");

    public static final Sql LAST_BLOCK = Sql.of("toInt64(splitByChar('_', _part)[3])");

    private static final Pattern FORM =
            Pattern.compile("([A-Za-z0-9-]+)_(\\d{1,18})_(\\d{1,18})_\\d+(?:_(\\d{1,18}))?");
    private static final Pattern PATCH = Pattern.compile("^patch-\\p{XDigit}+-");

    public static Optional<PartName> parse(String name) {
        Matcher parts = FORM.matcher(name);
        return parts.matches()
                ? Optional.of(new PartName(
                        parts.group(1),
                        Long.parseLong(parts.group(2)),
                        Long.parseLong(parts.group(3)),
                        Long.parseLong(requireNonNullElse(parts.group(4), "0"))))
                : Optional.empty();
    }

    /** A mutation has yet to reach the part if its block number is higher than this. */
    public long version() {
        return mutation == 0 ? firstBlock : mutation;
    }

    /** A signature of these parts. It changes with an insert, a mutation or a dropped part, but rarely with a merge. */
    public static String signatureOf(Collection<String> names) {
        List<PartName> parts =
                names.stream().map(PartName::parse).flatMap(Optional::stream).toList();
        long blocks = parts.stream()
                .mapToLong(part -> part.lastBlock - part.firstBlock + 1)
                .sum();
        long lastBlock = parts.stream().mapToLong(PartName::lastBlock).max().orElse(0);
        long lastMutation = parts.stream().mapToLong(PartName::mutation).max().orElse(0);
        return parts.size() < names.size() ? "" : blocks + "/" + lastBlock + "/" + lastMutation;
    }

    /** Returns the ID of the partition that a patch partition changes. Any other ID is returned as it is. */
    public static String patched(String partition) {
        return PATCH.matcher(partition).replaceFirst("");
    }

    /** Takes the name of a part, or the ID of a partition. */
    public static boolean isPatch(String name) {
        return PATCH.matcher(name).find();
    }
}
