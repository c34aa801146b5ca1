package dev.steward.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GrantsTest {
    @RegisterExtension
    final Scratch scratch = Scratch.onEmbeddedEngine();

    @ParameterizedTest
    @ValueSource(strings = {"reader", "editor", "stranger", "meddling"})
    void agreesWithTheServer(String user) {
        Session session = scratch.connect(TestServers.embeddedAs(user)).session(Job.unwatched());
        Grants grants = Grants.of(session);

        for (TableName table :
                List.of(new TableName("steward_granted", "state"), new TableName("steward_granted", "other"))) {
            for (String privilege :
                    List.of("SELECT", "INSERT", "ALTER DELETE", "CREATE TABLE", "UNDROP TABLE", "BACKUP")) {
                assertThat(grants.allow(privilege, table))
                        .as(privilege + " on " + table)
                        .isEqualTo(!session.lacksGrant(Sql.of(privilege + " ON ?", table)));
            }
        }
    }

    /** The embedded engine cannot create roles or revoke by SQL. A semicolon parts lines, and a slash grantees. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | GRANT ALTER ON `my db`.* TO u
            true  | GRANT SHOW ON *.*, ALTER TABLE ON `my db`.t TO u WITH GRANT OPTION
            true  | GRANT SELECT(a, `ON`), ALTER DELETE ON my*.* TO u
            true  | GRANT r TO u / GRANT ALL ON *.* TO r
            true  | GRANT ALL ON *.* TO u; REVOKE GRANT OPTION FOR ALTER ON *.* FROM u
            true  | GRANT ALL ON *.* TO u; REVOKE ALL ON `my db`.* FROM u; GRANT ALTER DELETE ON `my db`.t TO u
            true  | GRANT ALL ON *.* TO u; REVOKE ALL ON `my db`.* FROM u / GRANT ALTER ON *.* TO r
            false | GRANT ALL ON *.* TO u; REVOKE ALTER DELETE ON `my db`.* FROM u
            false | GRANT ALTER UPDATE ON `my db`.t TO u
            false | GRANT ALL ON `my*`.* TO u
            false | GRANT NAMED COLLECTION ADMIN ON * TO u
            """)
    void followsGroupsRolesAndRevokes(boolean allowed, String listings) {
        Grants grants = Grants.parse(Stream.of(listings.split("/"))
                .map(listing -> List.of(listing.split(";")))
                .toList());

        assertThat(grants.allow("ALTER DELETE", new TableName("my db", "t"))).isEqualTo(allowed);
    }

    @Test
    void anOldServerIsNamedAsTheCause() {
        var unknown = new ServerFailure(
                ServerFailure.Kind.UNKNOWN_TABLE,
                "A table…",
                "",
                "Table system.dropped_tables doesn't exist. (UNKNOWN_TABLE)");

        assertThat(new ServerInfo("id", "23.3.1.1", "host", "u", "", "UTC").explain(unknown))
                .hasMessageContaining("ClickHouse 23.3 lacks")
                .hasMessageContaining("expects 23.8");
        assertThat(new ServerInfo("id", "23.8.1.1", "host", "u", "", "UTC").explain(unknown))
                .isSameAs(unknown);
        assertThat(new ServerInfo("id", "25.3.1.1", "host", "u", "", "UTC").limits())
                .singleElement()
                .asString()
                .contains("named collections");
        assertThat(scratch.server().info().limits()).isEmpty();
    }
}
