package dev.steward.meltano.project;

import static java.util.Objects.requireNonNull;

import dev.steward.yaml.YamlFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A project, and the options with which Meltano would be run in it.
 *
 * @param environment as {@code --environment}; empty for none
 * @param envFile as {@code --env-file}; null for the project's {@code .env}
 */
public record MeltanoProject(
        Path folder, String environment, @Nullable Path envFile) {
    /**
     * Finds the connection that Meltano would make.
     *
     * @param process the environment variables of this process
     */
    public MeltanoSettings resolve(Map<String, String> process) {
        return SettingSources.of(this, process).resolve();
    }

    /** The names of the environments that the project defines. */
    public List<String> environments() {
        return YamlFile.under("environments", ProjectFiles.read(root())).entrySet().stream()
                .filter(entry -> entry.getKey().matches("\\d+\\.name"))
                .map(entry -> entry.getValue().text())
                .toList();
    }

    /** Users may give the path of {@code meltano.yml} instead of its folder. */
    Path root() {
        Path named = folder.toAbsolutePath().normalize();
        return named.endsWith("meltano.yml") ? requireNonNull(named.getParent()) : named;
    }
}
