package dev.steward.restore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.Server;
import dev.steward.failure.Action;
import dev.steward.journal.Plan;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.testing.TestServers;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The user who restores has only the grants that the docs name, or is under a row policy. */
class LimitedRestorerTest extends WriterCase {
    private static final String ENGINE = "MergeTree PARTITION BY n % 3 ORDER BY n";

    @AfterEach
    void dropTheDatabase() {
        run("DROP DATABASE $db SYNC");
    }

    @ParameterizedTest
    @ValueSource(strings = {"restorer", "filtered_dba"})
    void noRowIsLostInAReplacementAnAppendOrTheirUndoing(String user) {
        database = "steward_" + user;
        run("CREATE DATABASE $db");
        backUpTable(ENGINE);
        run("TRUNCATE TABLE $db.t", "INSERT INTO $db.t VALUES (1000)");
        Server limited = scratch.connect(TestServers.embeddedAs(user));

        for (Action how : List.of(REPLACE, APPEND)) {
            List<Long> before = numbers(ROWS);
            Plan plan = plan(limited, new RestoreRequest(backup, ids(database, "t"), how));
            run("INSERT INTO $db.t VALUES (2000)");
            apply(plan, limited);
            assertThat(numbers(ROWS))
                    .isEqualTo(together(SAVED, together(how == APPEND ? before : List.of(), List.of(2000L))));

            apply(undo(limited, true), limited);
            assertThat(numbers(ROWS)).isEqualTo(together(before, List.of(2000L)));
        }
        assertAtRest();
    }
}
