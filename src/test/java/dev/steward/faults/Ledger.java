package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the shop's table on one node must hold: a scenario's own rows, each acknowledged insert once, and nothing else. */
final class Ledger {
    private final Node node;
    private final Writers writers;
    private List<Long> replaced = List.of();

    Ledger(Node node, Writers writers) {
        this.node = node;
        this.writers = writers;
    }

    boolean isOf(Node other) {
        return node == other;
    }

    /** A new plan finds the inserts so far in the table, and replaces them like any other rows. */
    void expectReplaced(Predicate<Long> which) {
        replaced = writers.acknowledged().stream().filter(which).toList();
    }

    /** The rows that the writers have not inserted. */
    List<Long> rowsOfOthers() {
        return minus(minus(Shop.rowsOn(node), writers.acknowledged()), writers.failed());
    }

    void assertRowsAre(List<Long> own) {
        List<Long> wanted = together(own, minus(writers.acknowledged(), replaced));
        List<Long> rows = Shop.rowsOn(node);
        assertThat(minus(wanted, rows)).as("rows that are missing").isEmpty();
        assertThat(minus(minus(rows, wanted), writers.failed()))
                .as("rows that are too many")
                .isEmpty();
        assertThat(writers.failed().isEmpty() || node.wasKilled())
                .as("no insert fails")
                .isTrue();
    }

    void assertEachWasSeenOnce() {
        long acknowledged = writers.acknowledged().size();
        assertThat(node.engine
                        .numbers("SELECT sum(rows) - 602 AS n FROM shop.seen")
                        .get(0))
                .as("inserts that the view has processed")
                .isBetween(acknowledged, acknowledged + writers.failed().size());
    }

    static List<Long> together(List<Long> some, List<Long> others) {
        return Stream.concat(some.stream(), others.stream()).sorted().toList();
    }

    static List<Long> minus(List<Long> rows, List<Long> others) {
        var rest = new ArrayList<>(rows);
        others.forEach(rest::remove);
        return rest;
    }
}
