package dev.steward.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.restore.request.Renaming;
import dev.steward.sql.Quote;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReferencesTest {
    private static final ObjectId OWNER = ObjectId.of(new TableName("d", "owner"));

    /** Each @ is the database where it is a reference; each d is a look-alike. */
    private static final List<String> STATEMENTS = List.of(
            "VIEW _ AS SELECT d.t, 'd.t' AS d /* FROM d.t */ FROM @.t AS d, @.t INNER JOIN @.t ON 1 ARRAY JOIN d.t WHERE a IN (@.t) AND b IN @.t ORDER BY d.t WITH FILL FROM d.t TO d.t",
            "MATERIALIZED VIEW _ TO @.t (d UInt8) AS SELECT dictGet('$.t', 'd.t', 1), joinGet(@.t, 'd', 1), @.t.c FROM (SELECT 1, d.t FROM @.t)",
            "MATERIALIZED VIEW _ REFRESH EVERY 1 DAY DEPENDS ON @.t, @.t TO @.t AS SELECT 1",
            "TABLE _ (d String DEFAULT 'd.t' COMMENT 'FROM d.t') ENGINE = Distributed('d', '$', 't', d)",
            "TABLE _ (d UInt8) ENGINE = Buffer('$', 't', 1, 2) COMMENT 'd'",
            "TABLE _ (d UInt8) ENGINE = Merge('$', '^d')",
            "TABLE _ (d UInt8) ENGINE = MySQL('h', 'd', 't', 'u', 'p')",
            "DICTIONARY _ (d UInt8) SOURCE(CLICKHOUSE(USER 'd' DB '$' TABLE 't'))",
            "DICTIONARY _ (d UInt8) SOURCE(CLICKHOUSE(QUERY 'SELECT d.t FROM @.t'))",
            "DICTIONARY _ (d UInt8) SOURCE(CLICKHOUSE(HOST 'far' DB 'd' TABLE 't'))",
            "DICTIONARY _ (d UInt8) SOURCE(CLICKHOUSE(DB '$' TABLE 't' WHERE 'd.t IN (SELECT d FROM @.t)' INVALIDATE_QUERY 'SELECT max(d) FROM @.t'))",
            "DICTIONARY _ (host String) PRIMARY KEY host SOURCE(CLICKHOUSE(DB '$' TABLE 't' WHERE 'host IN @.t'))",
            "DICTIONARY _ (d UInt8) SOURCE(CLICKHOUSE(HOST 'far' DB 'd' TABLE 't' WHERE 'd IN (SELECT d FROM d.t)'))");

    static List<String> statements() {
        return STATEMENTS;
    }

    @ParameterizedTest
    @MethodSource("statements")
    void renamingChangesReferencesAndNothingThatLooksAlike(String statement) throws NotADefinition {
        assertThat(renamed(in(statement, "d"), "d", "d-new")).isEqualTo(in(statement, "d-new"));
    }

    @Property(seed = "3", tries = 200)
    void renamingThereAndBackIsTheIdentity(
            @ForAll @IntRange(max = 9) int index,
            @ForAll @Chars({'`', '\'', '\\', '-', 'x', 'é', '"'}) @StringLength(min = 1, max = 6) String other)
            throws NotADefinition {
        Definition original = in(STATEMENTS.get(index), "d");

        assertThat(renamed(renamed(original, "d", other), other, "d")).isEqualTo(original);
    }

    @Test
    void functionsAndCollectionsAreNeededWhereTheyExist() throws NotADefinition {
        Set<ObjectId> known = Set.of(
                ObjectId.global(ObjectId.Group.FUNCTION, "vat"),
                ObjectId.global(ObjectId.Group.NAMED_COLLECTION, "lake"));

        assertThat(new References(
                                OWNER,
                                Definition.parse("CREATE VIEW _ AS SELECT vat(round(x)) FROM s3(lake, format = 'CSV')"),
                                known::contains)
                        .needed())
                .isEqualTo(known);
    }

    private static Definition in(String statement, String database) throws NotADefinition {
        return Definition.parse(
                "CREATE " + statement.replace("@", Quote.nameIfNeeded(database)).replace("$", database));
    }

    private static Definition renamed(Definition definition, String from, String to) {
        return new References(OWNER, definition, id -> id.isTable() && id.name().equals("t"))
                .renamed(new Renaming(Map.of(from, to), Map.of())::apply);
    }
}
