package dev.steward.cli;

import dev.steward.archive.NamedRepository;
import dev.steward.archive.Repository;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.protect.coverage.CoverageCheck;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.workbench.Workbench;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The repositories that a command searches.
 *
 * @param opening opens one, with the variables that hold its secrets
 */
record SearchedRepositories(
        Invocation invocation, BiFunction<RepositoryConfig, Map<String, String>, Repository> opening) {
    /** With no location, it takes the repositories that Steward knows. */
    List<NamedRepository> at(List<String> locations) {
        if (locations.isEmpty() && invocation.options().repository.config == null) {
            return known();
        }
        return (locations.isEmpty() ? Stream.of("") : locations.stream().distinct())
                .map(this::at)
                .toList();
    }

    /** The saved repositories, those of this connection's schedules, and the sandbox's. */
    private List<NamedRepository> known() {
        Workbench workbench = invocation.workbench();
        Function<SavedRepositories.Named, Map<String, String>> variables = known ->
                workbench.schedules().environmentFor(known.place(), workbench.places(), workbench.environment());
        var all = new ArrayList<NamedRepository>();
        for (SavedRepositories.Named saved : workbench.places().list()) {
            String location = ScheduledBackup.SAVED + saved.name();
            RepositoryConfig config = invocation.repositoryConfig(location);
            all.add(new NamedRepository(location, job -> opening.apply(config, variables.apply(saved))));
        }
        workbench.schedules().statuses().stream()
                .filter(status -> status.schedule().isOf(invocation.connection().profile()))
                .flatMap(status -> CoverageCheck.repositoryOf(status).stream())
                .forEach(named -> all.add(new NamedRepository(
                        named.name(), job -> opening.apply(named.place(), variables.apply(named)))));
        if (invocation.options().sandbox) {
            all.add(at(workbench.sandbox().backups().toString()));
        }
        return all;
    }

    /** The location is empty if another tool's settings file has it. */
    private NamedRepository at(String location) {
        RepositoryConfig config = invocation.repositoryConfig(location);
        // A location may hold a password by mistake.
        String name = location.isEmpty()
                ? String.valueOf(config.chBackupConfig())
                : location.replaceFirst("(://[^/:@]*):[^/]*@", "$1@");
        return new NamedRepository(
                name, job -> opening.apply(config, invocation.workbench().environment()));
    }
}
