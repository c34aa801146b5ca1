package dev.steward.meltano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.BadInput;
import dev.steward.journal.Plan;
import dev.steward.meltano.edit.StreamEdits;
import dev.steward.meltano.state.State;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamEditsTest extends EditCase {
    @Test
    void aResetReachesBothHalves() {
        scratch.state(
                tables,
                "a",
                wrap("\"x\": {\"offset\": 1}, \"y\": {\"offset\": 1}"),
                wrap("\"x\": {\"offset\": 2}, \"y\": {\"offset\": 2}"));

        apply(edits().streams().reset("a", List.of("x")));

        assertThat(stored()).containsExactly(new State("a", wrap("\"y\": {\"offset\": 2}"), null));
        assertThatThrownBy(() -> edits().streams().reset("a", List.of("x")))
                .hasMessageContaining("bookmarks for these streams: y");
    }

    @Test
    void aRewindKeepsTheTypeAndMovesNoPartitionForward() {
        String partitions =
                "\"x\": {\"partitions\": [{\"context\": {\"n\": 1}, \"offset\": %s}, {\"context\": {\"n\": 2}, \"offset\": 3}]}";
        scratch.state(tables, "a", wrap(partitions.formatted("9007199254740999")), null);

        Plan plan = edits().streams().rewind("a", "x", "", "9007199254740993");
        apply(plan);

        assertThat(stored()).containsExactly(new State("a", wrap(partitions.formatted("9007199254740993")), null));
        assertThat(notesOf(plan)).contains("1 of 2 partitions");
    }

    @Test
    void aRewindChecksItsValue() {
        scratch.state(
                tables,
                "a",
                wrap("\"x\": {\"replication_key\": \"at\", \"replication_key_value\": \"2026-03-01T00:00:00+00:00\"}"),
                null);
        StreamEdits streams = edits().streams();

        assertThat(streams.rewind("a", "x", "", "2026-02-01")
                        .changes()
                        .get(0)
                        .diff()
                        .get())
                .contains("+ ", "\"2026-02-01\"");
        assertThat(notesOf(streams.rewind("a", "x", "", "2026-04-01"))).contains("moves x forward");
        assertThatThrownBy(() -> streams.rewind("a", "x", "", "2026-02-30")).isInstanceOf(BadInput.class);
        assertThatThrownBy(() -> streams.rewind("a", "x", "lsn", "1")).hasMessageContaining("has no lsn");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
"mysql-bin.001873" | mysql-bin.001999 | moves x forward
"0001b7e2"         | 0009b7e2         | moves x forward
"826B1F03A4"       | 100              | cannot tell
"1793589291.0002"  | yesterday        | does not fit
15                 | 1.5              | does not fit
""")
    void aRewindThatMayNotBeOneSaysSo(String present, String value, String words) {
        scratch.state(tables, "a", wrap("\"x\": {\"offset\": " + present + "}"), null);
        String said;
        try {
            said = notesOf(edits().streams().rewind("a", "x", "", value));
        } catch (BadInput mistake) {
            said = mistake.problem();
        }
        assertThat(said).contains(words);
    }

    @Test
    void chosenStreamsReplaceTheTargetsWhole() {
        scratch.state(tables, "from", wrap("\"x\": {\"lsn\": 5}, \"y\": {\"lsn\": 5}"), null);
        scratch.state(tables, "to", wrap("\"x\": {\"offset\": 1}, \"z\": {\"offset\": 1}"), null);

        apply(edits().streams().merge("from", "to", List.of("x")));

        assertThat(stored())
                .contains(new State("to", wrap("\"x\": {\"lsn\": 5}, \"z\": {\"offset\": 1}"), null))
                .hasSize(2);
    }

    private static String wrap(String bookmarks) {
        return "{\"singer_state\": {\"bookmarks\": {" + bookmarks + "}}}";
    }
}
