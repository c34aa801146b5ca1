package dev.steward.activity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableHistoryTest {
    private static final String STEP = "ALTER TABLE `_steward`.`_late_1` MOVE PARTITION 1 TO TABLE d.t";
    private static final String ACCIDENT = "ALTER TABLE d.t DELETE WHERE 1";

    @Test
    void stewardsStepsShareARowUnlessAPauseOrAnotherStatementPartsThem() {
        var table = new ListedTable(
                new TableName("d", "t"), null, null, null, List.of(), List.of(), ListedTable.Trouble.NONE);
        List<Statement> statements =
                List.of(at(300, STEP), at(12, STEP), at(11, STEP), at(10, STEP), at(9, ACCIDENT), at(8, STEP));

        assertThat(TableHistory.of(table, statements).events())
                .map(event -> ((TableHistory.Changed) event).statement())
                .map(statement -> statement.startedAt().getEpochSecond() + " " + statement.text())
                .containsExactly(
                        "300 " + STEP, "10 " + String.join(";\n\n", STEP, STEP, STEP), "9 " + ACCIDENT, "8 " + STEP);
    }

    private static Statement at(long second, String text) {
        return new Statement(
                Instant.ofEpochSecond(second),
                "dba",
                text,
                StatementTargets.of(text, "").orElseThrow(),
                false);
    }
}
