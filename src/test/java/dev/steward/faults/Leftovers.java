package dev.steward.faults;

import static dev.steward.testing.Waiting.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/** Whatever Steward has left on a server, it lists and can purge. */
final class Leftovers {
    static final String NAMES = """
            SELECT name FROM system.tables WHERE database = '_steward' AND NOT startsWith(name, '_lock_')
            UNION ALL SELECT table FROM system.detached_tables WHERE database = '_steward'""";

    private Leftovers() {}

    static void purge(Source source, Rig rig) {
        source.nodes(rig).forEach(Node::stopWriters);
        String aside = listed(source, rig);
        if (!aside.isEmpty()) {
            rig.steward("aside purge" + aside + source.scope(rig)).succeeds();
        }
        source.nodes(rig).forEach(Leftovers::assertNothingIsLeft);
    }

    /** Each name has a space before it. */
    static String listed(Source source, Rig rig) {
        return rig.steward("aside list" + source.scope(rig))
                .json()
                .valueStream()
                .map(table -> " " + table.path("database").asText() + "."
                        + table.path("table").asText())
                .distinct()
                .collect(joining());
    }

    private static void assertNothingIsLeft(Node node) {
        assertThat(node.engine.ask(NAMES))
                .as("what Steward has left without listing it")
                .isEmpty();
        if (!Shop.rowsOn(node).isEmpty()) {
            eventually()
                    .alias("merges go on")
                    .ignoreExceptions()
                    .untilAsserted(() -> node.engine.run("OPTIMIZE TABLE shop.t FINAL"));
        }
    }
}
