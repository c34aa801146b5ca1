package dev.steward.engine;

import java.nio.file.Path;
import java.util.Map;

/** A disk to which the engine may write backups of its own, with its settings as in {@code storage_configuration}. */
public record EngineDisk(String name, Map<String, String> settings) {
    static EngineDisk local(Path folder) {
        return new EngineDisk("backups", Map.of("type", "local", "path", folder + "/"));
    }
}
