package dev.steward.cli;

import dev.steward.failure.Action;
import dev.steward.restore.request.RestoreOptions;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** What any restore may be allowed to lose. */
final class LossOptions {
    @Option(
            names = "--accept-loss",
            description = "Go ahead even if rows are lost, duplicated or exposed as the refusal describes.")
    boolean acceptLoss;

    @Option(
            names = "--without-ttl",
            description = "Remove the TTLs of the tables that get rows, so that no restored row expires.")
    boolean withoutTtl;

    @Option(names = "--drop-expired", description = "Let TTLs remove the restored rows and values that have expired.")
    boolean dropExpired;

    /** These options, and the other actions that were chosen. */
    RestoreOptions and(Predicate<Action> others) {
        return RestoreOptions.of(Stream.of(Action.values())
                .filter(action -> switch (action) {
                    case ACCEPT_LOSS -> acceptLoss;
                    case WITHOUT_TTL -> withoutTtl;
                    case DROP_EXPIRED -> dropExpired;
                    default -> others.test(action);
                })
                .toList());
    }

    RestoreOptions options() {
        return and(action -> false);
    }
}
