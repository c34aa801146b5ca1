package dev.steward.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.sql.TableName;
import dev.steward.testing.Scratch;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The server does not quote a column that is named like a keyword. Each @ stands for such a column. */
class KeywordsTest {
    private static final String PLAIN = "plain_name";
    private static final List<String> STATEMENTS = List.of(
            """
            CREATE TABLE t (@ UInt8, at Date, a UInt8 DEFAULT @ COMMENT 'a' CODEC(LZ4) TTL at + @, b UInt8 MATERIALIZED 1 + @,
                c Float64 DEFAULT 1. TTL @ + at, d UInt8 ALIAS @, e UInt8 EPHEMERAL COMMENT 'e', f UInt8 DEFAULT a AND @ TTL at,
                INDEX @ @ TYPE minmax GRANULARITY 1, CONSTRAINT positive CHECK @ > 0)
            ENGINE = MergeTree PARTITION BY @ PRIMARY KEY @ ORDER BY @ SAMPLE BY @
            TTL at + @ WHERE @ = 'x', @ WHERE a NOT LIKE @, @ TO VOLUME 'cold', at WHERE NOT @, at WHERE a OR @
            SETTINGS index_granularity = 8 COMMENT 'table'""",
            "CREATE TABLE t (@ UInt8) ENGINE = MergeTree ORDER BY (a, @) TTL @ GROUP BY a, @ SET @ = max(@), at + @",
            "CREATE TABLE t (@ UInt8) ENGINE = MergeTree PARTITION BY a % @ ORDER BY @ DESC COMMENT 'table'",
            """
            CREATE MATERIALIZED VIEW v REFRESH EVERY 1 DAY APPEND (@ UInt8) ENGINE = MergeTree ORDER BY @ TTL at WHERE @ = 1
            DEFINER = ann SQL SECURITY DEFINER AS SELECT 1""",
            "CREATE MATERIALIZED VIEW v TO @.@ (@ UInt8) AS SELECT 1",
            """
            CREATE DICTIONARY d (@ UInt8, a UInt8 EXPRESSION @) PRIMARY KEY @, a, @ SOURCE(NULL()) LIFETIME(MIN 0 MAX 1)
            LAYOUT(RANGE_HASHED()) RANGE(MIN a MAX @) COMMENT 'dictionary'""");

    @RegisterExtension
    final Scratch embedded = Scratch.onEmbeddedEngine();

    static Stream<String> words() {
        return Stream.of("""
                REFRESH TO ENGINE PARTITION PRIMARY KEY ORDER BY SAMPLE TTL SETTINGS COMMENT SOURCE LIFETIME LAYOUT RANGE
                DEFINER definer SQL SECURITY AS DEFAULT MATERIALIZED ALIAS EPHEMERAL EXPRESSION CODEC STATISTICS
                DELETE RECOMPRESS GROUP WHERE SET ASC DESC desc AND LIKE""".split("\\s+", -1));
    }

    @Test
    void theSettingsOfARefreshDoNotHideItsTarget() throws NotADefinition {
        Definition view = Definition.parse(
                "CREATE MATERIALIZED VIEW r.a REFRESH EVERY 1 YEAR SETTINGS refresh_retries = 3 APPEND TO r.t (`n` UInt8) AS SELECT 1 AS n");

        assertThat(view.target()).contains(new TableName("r", "t"));
        assertThat(view.appendsOnRefresh()).isTrue();
        assertThat(ParsedDefinition.of(view).columns()).containsOnlyKeys("n");
    }

    @ParameterizedTest
    @MethodSource("words")
    void aColumnThatIsNamedLikeAKeywordIsReadLikeAnyOther(String word) throws NotADefinition {
        for (String statement : STATEMENTS) {
            String shown = embedded.column("SELECT formatQuery(?) AS v", statement.replace("@", "`" + PLAIN + "`"))
                    .get(0);

            assertThat(readingsOf(shown.replace(PLAIN, word)))
                    .isEqualTo(readingsOf(shown).replace(PLAIN, word));
        }
    }

    @ParameterizedTest
    @MethodSource("words")
    void theClausesAroundSuchAColumnAreFound(String word) throws NotADefinition {
        Definition table = Definition.parse("""
                CREATE TABLE t (`c` Float64 DEFAULT 1. TTL @, `e` UInt8 EPHEMERAL COMMENT 'e') ENGINE = MergeTree \
                ORDER BY @ TTL at WHERE a NOT LIKE @ SETTINGS a = 1. COMMENT 'x'""".replace("@", word));
        ParsedDefinition parsed = ParsedDefinition.of(table);

        assertThat(parsed.clauses().values())
                .containsExactly("MergeTree", word, "at WHERE a NOT LIKE " + word, "a = 1.", "'x'");
        assertThat(parsed.columns().get("c").ttl()).isEqualTo(word);
    }

    private static String readingsOf(String statement) throws NotADefinition {
        Definition definition = Definition.parse(statement);
        ParsedDefinition parsed = ParsedDefinition.of(definition);
        return List.of(
                        parsed,
                        parsed.keyOf("ORDER BY"),
                        Ttls.removing(parsed.clause("TTL")),
                        Ttls.without(definition).body(),
                        TableSettings.with(definition, "added", "1").body(),
                        Definers.of(definition),
                        Definers.without(definition).body(),
                        CreatableForm.of(definition).body())
                .toString();
    }
}
