package dev.steward.restore.rehearsal;

import dev.steward.clickhouse.Session;
import dev.steward.rows.Rows;
import dev.steward.schema.Definers;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableEngine;
import dev.steward.schema.TableSettings;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import dev.steward.sql.Tokenizer;
import dev.steward.table.Replication;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Keeps a rehearsal inside its engine. What is not known to stay there is not created. */
final class RehearsalLimits {
    private static final Pattern LOCAL_ENGINE = Pattern.compile(
            "\\w*MergeTree|(Tiny|Stripe)?Log|Memory|Join|Set|Null|Merge|Buffer|GenerateRandom|Alias|TimeSeries");
    private static final Set<String> LOCAL_TABLE_FUNCTIONS = Set.of(
            "numbers",
            "numbers_mt",
            "zeros",
            "zeros_mt",
            "values",
            "view",
            "merge",
            "null",
            "format",
            "dictionary",
            "generaterandom",
            "generateseries",
            "generate_series");

    private static final Pattern CALLING_FUNCTION = Pattern.compile("hasColumnInTable|catboost\\w*|ai[A-Z]\\w*");

    /** Even {@code localhost} would be another server than the engine. */
    private static final Set<String> ADDRESS_WORDS = Set.of("HOST", "PORT", "NAME", "PATH");

    private static final Set<String> PLACEMENT_SETTINGS = Set.of("disk", "storage_policy", "table_disk");

    private final Set<String> tableFunctions;
    private final Set<String> mergeTreeSettings;

    RehearsalLimits(Session engine) {
        tableFunctions = Set.copyOf(engine.strings(Sql.of("SELECT lower(name) FROM system.table_functions")));
        mergeTreeSettings = Set.copyOf(engine.strings(Sql.of("SELECT name FROM system.merge_tree_settings")));
    }

    Optional<String> whyNotCreated(Definition definition) {
        if (definition.hasMaskedSecret()) {
            return Optional.of("The backup lacks one of its credentials.");
        }
        if (definition.isRefreshable()) {
            return Optional.of("It would start refreshing.");
        }
        if (!List.of(
                        ObjectKind.DATABASE,
                        ObjectKind.TABLE,
                        ObjectKind.VIEW,
                        ObjectKind.MATERIALIZED_VIEW,
                        ObjectKind.DICTIONARY,
                        ObjectKind.FUNCTION)
                .contains(definition.kind())) {
            return Optional.of("A " + definition.kind().noun() + " belongs to its server's configuration.");
        }
        return hasLocalEngine(definition) && !callsOutside(definition.body())
                ? Optional.empty()
                : Optional.of("It would reach another system.");
    }

    /** Without what only its own server has: replicas, disks and users. And without TTLs, which would spoil the count. */
    Definition localized(Definition definition) {
        if (definition.kind() == ObjectKind.DATABASE) {
            return definition.withBody(" ENGINE = Atomic");
        }
        if (definition.kind() == ObjectKind.DICTIONARY || definition.kind() == ObjectKind.FUNCTION) {
            return definition;
        }
        Definition plain = Ttls.without(Replication.fit(definition, TableEngine.Family.PLAIN, null, false));
        // The SETTINGS in a TimeSeries table's definition belong to its inner tables.
        return plain.engine().equals("TimeSeries")
                ? plain
                : TableSettings.replaced(Definers.without(plain), settingsKeptOf(plain));
    }

    private Map<String, String> settingsKeptOf(Definition table) {
        Map<String, String> kept = ParsedDefinition.of(table).settings();
        kept.keySet().removeAll(PLACEMENT_SETTINGS);
        if (table.isMergeTree()) {
            kept.keySet().retainAll(mergeTreeSettings);
        }
        return kept;
    }

    private boolean hasLocalEngine(Definition definition) {
        String engine = TableEngine.of(definition).name();
        return switch (definition.kind()) {
            case DATABASE -> engine.matches("|Atomic|Ordinary|Replicated|Shared|Memory|Lazy");
            case DICTIONARY -> hasLocalSource(ParsedDefinition.of(definition));
            default ->
                engine.isEmpty()
                        ? definition.kind() != ObjectKind.TABLE
                        : LOCAL_ENGINE.matcher(engine).matches()
                                || Rows.whyNotSaved(definition).isEmpty();
        };
    }

    /** A source's queries and conditions are strings. */
    private boolean hasLocalSource(ParsedDefinition dictionary) {
        List<Token> source = Tokenizer.significant(dictionary.clause("SOURCE") + dictionary.clause("LAYOUT"));
        return (Token.spell(source, 1, "NULL") || Token.spell(source, 1, "CLICKHOUSE"))
                && source.stream()
                        .noneMatch(token -> token.isString()
                                ? callsOutside(token.value())
                                : ADDRESS_WORDS.stream().anyMatch(token::is));
    }

    private boolean callsOutside(String text) {
        var tokens = new TokenSequence(text);
        return IntStream.range(0, tokens.size())
                .filter(at ->
                        tokens.get(at).isName() && tokens.get(at + 1).is("(") && !tokens.spells(at - 2, "ENGINE", "="))
                .mapToObj(at -> tokens.get(at).value())
                .anyMatch(name -> CALLING_FUNCTION.matcher(name).matches()
                        || (tableFunctions.contains(name.toLowerCase(Locale.ROOT))
                                && !LOCAL_TABLE_FUNCTIONS.contains(name.toLowerCase(Locale.ROOT))));
    }
}
