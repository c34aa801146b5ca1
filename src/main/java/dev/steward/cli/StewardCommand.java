package dev.steward.cli;

import dev.steward.failure.BadInput;
import dev.steward.profile.Version;
import dev.steward.workbench.Destination;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

@Command(
        name = "steward",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = StewardCommand.VersionLine.class,
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Looks after Meltano state, locks and backups in ClickHouse. With no command, opens the window.")
record StewardCommand(Invocation invocation, Options options, WindowOpener window) implements Runnable {
    @Override
    public void run() {
        if (options.dryRun || options.json || options.yes) {
            throw new BadInput(
                    "--dry-run, --json and --yes need a command.",
                    "See steward --help. For a window that changes nothing, use --read-only.");
        }
        window.open(destination().orElse(null), options.access());
    }

    /** Variables meant for another state backend must not keep the window from opening. */
    private Optional<Destination> destination() {
        try {
            return invocation.destination();
        } catch (BadInput unusable) {
            if (options.namesDestination()) {
                throw unusable;
            }
            return Optional.empty();
        }
    }

    static final class VersionLine implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Steward " + Version.current()};
        }
    }
}
