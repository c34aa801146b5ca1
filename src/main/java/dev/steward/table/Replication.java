package dev.steward.table;

import static java.util.Objects.requireNonNullElse;

import dev.steward.schema.Definition;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Quote;
import dev.steward.sql.Tokenizer;
import dev.steward.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adapts a table's or a database's engine to the server that it is restored on. */
public final class Replication {
    private static final List<String> NEW_REPLICA = List.of("'/clickhouse/tables/{uuid}/{shard}'", "'{replica}'");

    /** Macros that have the same value on all shards. */
    private static final Pattern COMMON_MACRO = Pattern.compile("\\{(database|table|cluster)}");

    /** The end of a path that is a copy's already, so that a path does not grow with each restore. */
    private static final Pattern COPY_SUFFIX =
            Pattern.compile("(_\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12})?/*$");

    private Replication() {}

    /**
     * Converts a table to another family, keeping its own arguments.
     *
     * @param copy the UUID of a table that must not share the original's Keeper path; null for the original itself
     * @param managed whether the database chooses paths itself, and refuses any that is given
     */
    public static Definition fit(
            Definition definition, TableEngine.@Nullable Family wanted, @Nullable UUID copy, boolean managed) {
        TableEngine engine = TableEngine.of(definition);
        if (definition.kind() == ObjectKind.DATABASE) {
            return fitDatabase(definition, engine, wanted, copy);
        }
        if (!engine.isMergeTree()) {
            return definition;
        }
        TableEngine.Family family = requireNonNullElse(wanted, engine.family());
        List<String> keeper = family == TableEngine.Family.PLAIN
                        || managed
                        || (family == TableEngine.Family.SHARED && engine.family() != family)
                ? List.of()
                : engine.family() == TableEngine.Family.PLAIN ? NEW_REPLICA : engine.keeperArguments();
        if (copy != null && !managed && family == TableEngine.Family.REPLICATED) {
            // The path is always given, because the server's default path may be built from the table's name.
            keeper = withPathOfCopy(keeper.isEmpty() ? NEW_REPLICA : keeper, copy);
        } else if (copy != null) {
            keeper = List.of();
        }
        String prefix = family == TableEngine.Family.PLAIN ? "" : Words.capitalized(family.name());
        return engine.replacedIn(
                definition,
                prefix + engine.plainName(),
                Stream.concat(keeper.stream(), engine.ownArguments().stream()).toList());
    }

    /**
     * Whether the Keeper path depends on the UUID, so that the table finds its other replicas only under its old UUID.
     */
    public static boolean isFoundByUuid(TableEngine engine) {
        return engine.family() == TableEngine.Family.REPLICATED
                && keeperArgument(engine, 0).contains("{uuid}");
    }

    /** The definition without its Keeper arguments, which differ between a table and its copy. */
    public static Definition comparable(Definition definition) {
        if (!definition.body().contains("Replicated") && !definition.body().contains("Shared")) {
            return definition;
        }
        TableEngine engine = TableEngine.of(definition);
        return engine.isMergeTree() ? engine.replacedIn(definition, engine.name(), engine.ownArguments()) : definition;
    }

    /** The table's Keeper path, with its macros. Empty unless its engine is a Replicated one. */
    public static Optional<String> pathOf(Definition table) {
        TableEngine engine = TableEngine.of(table);
        return engine.isMergeTree() && engine.family() == TableEngine.Family.REPLICATED
                ? Optional.of(keeperArgument(engine, 0).replace("{uuid}", String.valueOf(table.uuid())))
                : Optional.empty();
    }

    /** The name of a replicated table's replica, with its macros. */
    static String replicaOf(Definition table) {
        return keeperArgument(TableEngine.of(table), 1);
    }

    /** The Keeper path, if no macro can make it differ between servers. Tables that have the same one are replicas, even on different shards. */
    public static Optional<String> fixedPathOf(Definition table) {
        return pathOf(table).filter(Replication::isFixed);
    }

    public static boolean isFixed(String path) {
        return !COMMON_MACRO.matcher(path).replaceAll("").contains("{");
    }

    /** All of the original path stays, because any macro or word in it may tell the shards apart, and its start may name an auxiliary Keeper. */
    private static List<String> withPathOfCopy(List<String> arguments, UUID copy) {
        String path = Tokenizer.valueOf(arguments.get(0));
        String own = path.contains("{uuid}")
                ? path.replace("{uuid}", copy.toString())
                : COPY_SUFFIX.matcher(path).replaceFirst("") + "_" + copy;
        return Stream.concat(Stream.of(Quote.string(own)), arguments.stream().skip(1))
                .toList();
    }

    private static String keeperArgument(TableEngine engine, int index) {
        List<String> keeper = engine.keeperArguments().isEmpty() ? NEW_REPLICA : engine.keeperArguments();
        return Tokenizer.valueOf(keeper.get(index));
    }

    private static Definition fitDatabase(
            Definition definition, TableEngine engine, TableEngine.@Nullable Family wanted, @Nullable UUID copy) {
        if (engine.family() == TableEngine.Family.PLAIN) {
            return definition;
        }
        if (wanted != null && wanted != engine.family()) {
            return definition.withBody("\nENGINE = Atomic");
        }
        return copy == null || engine.arguments().isEmpty()
                ? definition
                : engine.replacedIn(definition, engine.name(), withPathOfCopy(engine.arguments(), copy));
    }

    /** Such a database sends each statement to its replicas, and chooses UUIDs and Keeper paths itself. */
    public static boolean isManaged(String databaseEngine) {
        return databaseEngine.equals("Replicated") || databaseEngine.equals("Shared");
    }
}
